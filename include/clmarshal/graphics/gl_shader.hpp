// Storage buffers, driver limits and the self-test on GL.
#pragma once

#include "../reflect/layout_of.hpp"
#include "gl_buffer.hpp"
#include "glsl_counters.hpp"
#include "glsl_probe.hpp"

namespace clmarshal {
namespace detail {

/// A compute program, for one scope.
class GlProgram {
public:
    explicit GlProgram(const std::string& source) {
        const char* letters = source.c_str();
        name_ = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &letters);
        GLint linked = GL_FALSE;
        glGetProgramiv(name_, GL_LINK_STATUS, &linked);
        if (linked == GL_TRUE) return;
        std::array<char, 2000> log{};
        glGetProgramInfoLog(name_, log.size(), nullptr, log.data());
        glDeleteProgram(name_);
        fail("The GLSL source does not compile:\n$0", log.data());
    }
    GlProgram(const GlProgram&) = delete;
    GlProgram& operator=(const GlProgram&) = delete;
    ~GlProgram() { glDeleteProgram(name_); }

    operator GLuint() const { return name_; }

private:
    GLuint name_ = 0;
};

/// Puts the program and storage bindings 0 and 1 back at the end of a scope.
class SavedComputeState {
public:
    SavedComputeState() {
        GLint doomed = GL_FALSE;
        if (program_ != 0) glGetProgramiv(program_, GL_DELETE_STATUS, &doomed);
        if (doomed == GL_TRUE)
            fail(
                "The current GL program, $0, has been deleted, and would be lost while another runs. Run the "
                "self-test first.",
                program_);
        for (GLuint k = 0; k < ranges_.size(); ++k) {
            glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_BINDING, k, &ranges_[k].buffer);
            glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, k, &ranges_[k].start);
            glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, k, &ranges_[k].size);
        }
    }
    SavedComputeState(const SavedComputeState&) = delete;
    SavedComputeState& operator=(const SavedComputeState&) = delete;
    ~SavedComputeState() {
        for (GLuint k = 0; k < ranges_.size(); ++k) {
            const auto buffer = static_cast<GLuint>(ranges_[k].buffer);
            if (ranges_[k].size == 0) {
                glBindBufferBase(GL_SHADER_STORAGE_BUFFER, k, buffer);
            } else {
                glBindBufferRange(GL_SHADER_STORAGE_BUFFER, k, buffer, ranges_[k].start, ranges_[k].size);
            }
        }
        glBindBuffer(GL_SHADER_STORAGE_BUFFER, generic_);
        glUseProgram(program_);
    }

private:
    struct Range {
        GLint64 buffer = 0, start = 0, size = 0;
    };
    std::array<Range, 2> ranges_;
    GLuint generic_ = static_cast<GLuint>(gl_integer(GL_SHADER_STORAGE_BUFFER_BINDING));
    GLuint program_ = static_cast<GLuint>(gl_integer(GL_CURRENT_PROGRAM));
};

inline std::string gl_renderer() {
    const GLubyte* name = glGetString(GL_RENDERER);
    if (name == nullptr) fail("No GL context is current on this thread.");
    if (gl_version() < 43) fail("The GL context is older than 4.3, and has no storage buffers.");
    return reinterpret_cast<const char*>(name);
}

/// Runs `shader`, which is the probe's own or a variation of it.
inline Report run_gl_probe(const GlslProbe& probe, const std::string& shader) {
    const std::string renderer = gl_renderer();
    Bytes records = probe.records();
    Bytes lanes = probe.lanes();
    const GlProgram program(shader);
    const GlBuffer record_buffer(records);
    const GlBuffer lane_buffer(lanes);
    const SavedComputeState saved;
    glUseProgram(program);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, record_buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, lane_buffer);
    glDispatchCompute(static_cast<GLuint>(probe.groups()), 1, 1);
    read_gl_buffer(record_buffer, 0, records);
    read_gl_buffer(lane_buffer, 0, lanes);
    return probe.judge(records, lanes, renderer);
}

}  // namespace detail

namespace gl {

/// GL has doubles. The native options rest on extensions that only Vulkan's GLSL has.
inline constexpr GlslFeatures features{.float64 = true};

/// Checks the GLSL accessors of each layout on the current context.
inline Report self_test(const std::vector<Layout>& layouts) {
    Report report{detail::gl_renderer()};
    for (const Layout& layout : layouts) {
        const GlslProbe probe(layout);
        report.types.push_back(layout.name);
        for (Failure& failure : detail::run_gl_probe(probe, probe.shader()).failures)
            report.failures.push_back(std::move(failure));
    }
    return report;
}

inline Report self_test(const Layout& layout) { return self_test(std::vector{layout}); }

template <class First, class... Rest>
Report self_test() {
    return self_test(layouts_of<First, Rest...>());
}

/// Binds `count` records as a storage buffer, or throws if the buffer cannot hold them in whole words.
inline void bind_storage(GLuint binding, GLuint buffer, const Layout& layout, std::size_t count,
                         std::size_t byte_offset = 0) {
    using namespace detail;
    validate(layout);
    const std::size_t bytes = std::max<std::size_t>(glsl_buffer_size(layout, count), 4);
    const std::size_t size = gl_buffer_size(buffer);
    if (byte_offset > size || bytes > size - byte_offset) {
        fail(
            "$0: $1 records need $2 bytes from byte $3, since GLSL addresses whole words, but the buffer has "
            "$4. Allocate glsl_buffer_size().",
            layout.name, count, bytes, byte_offset, size);
    }
    const std::size_t step = gl_integer(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT);
    if (byte_offset % step != 0)
        fail("$0: a storage buffer starts at a multiple of $1 bytes on this driver, not at $2.", layout.name,
             step, byte_offset);
    GLint64 largest = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &largest);
    if (bytes > static_cast<std::size_t>(largest))
        fail("$0: $1 bytes pass the driver's limit of $2 for a storage buffer.", layout.name, bytes, largest);
    if (binding >= gl_integer(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS))
        fail("$0: the driver has no storage binding $1.", layout.name, binding);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, buffer, static_cast<GLintptr>(byte_offset),
                      static_cast<GLsizeiptr>(bytes));
}

/// The driver's limits for compute or fragment shaders.
inline CounterLimits counter_limits(GLenum stage = GL_COMPUTE_SHADER) {
    using detail::gl_integer;
    const bool compute = stage == GL_COMPUTE_SHADER;
    if (!compute && stage != GL_FRAGMENT_SHADER)
        detail::fail("GL guarantees atomic counters only in compute and fragment shaders.");
    return {
        gl_integer(GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS), gl_integer(GL_MAX_ATOMIC_COUNTER_BUFFER_SIZE),
        gl_integer(compute ? GL_MAX_COMPUTE_ATOMIC_COUNTERS : GL_MAX_FRAGMENT_ATOMIC_COUNTERS),
        gl_integer(compute ? GL_MAX_COMPUTE_ATOMIC_COUNTER_BUFFERS : GL_MAX_FRAGMENT_ATOMIC_COUNTER_BUFFERS)};
}

}  // namespace gl
}  // namespace clmarshal
