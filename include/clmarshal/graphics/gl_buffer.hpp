// Small GL helpers that leave the context's bindings as they were.
#pragma once

#include <span>

#include "gl_errors.hpp"

namespace clmarshal::detail {

inline std::size_t gl_integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return static_cast<std::size_t>(value);
}

/// 43 for GL 4.3.
inline std::size_t gl_version() { return 10 * gl_integer(GL_MAJOR_VERSION) + gl_integer(GL_MINOR_VERSION); }

inline bool has_gl_extension(std::string_view name) {
    for (std::size_t k = 0, count = gl_integer(GL_NUM_EXTENSIONS); k < count; ++k) {
        if (name == reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, static_cast<GLuint>(k))))
            return true;
    }
    return false;
}

/// Binds a buffer to a target that no draw depends on, for one scope.
class BoundGlBuffer {
public:
    static constexpr GLenum target = GL_COPY_READ_BUFFER;

    explicit BoundGlBuffer(GLuint buffer)
        : previous_(static_cast<GLuint>(gl_integer(GL_COPY_READ_BUFFER_BINDING))) {
        glBindBuffer(target, buffer);
    }
    BoundGlBuffer(const BoundGlBuffer&) = delete;
    BoundGlBuffer& operator=(const BoundGlBuffer&) = delete;
    ~BoundGlBuffer() { glBindBuffer(target, previous_); }

    static std::size_t parameter(GLenum name) {
        GLint64 value = 0;
        glGetBufferParameteri64v(target, name, &value);
        return static_cast<std::size_t>(value);
    }

private:
    GLuint previous_;
};

inline void require_gl_buffer(GLuint buffer) {
    if (glIsBuffer(buffer) == GL_FALSE) fail("$0 is not a buffer of the current GL context.", buffer);
}

inline std::size_t gl_buffer_size(GLuint buffer) {
    require_gl_buffer(buffer);
    const BoundGlBuffer bound(buffer);
    return BoundGlBuffer::parameter(GL_BUFFER_SIZE);
}

/// A buffer of our own, for one scope.
class GlBuffer {
public:
    explicit GlBuffer(std::span<const std::byte> bytes) {
        glGenBuffers(1, &name_);
        const BoundGlBuffer bound(name_);
        glBufferData(BoundGlBuffer::target, static_cast<GLsizeiptr>(bytes.size()), bytes.data(),
                     GL_DYNAMIC_COPY);
    }
    GlBuffer(const GlBuffer&) = delete;
    GlBuffer& operator=(const GlBuffer&) = delete;
    ~GlBuffer() { glDeleteBuffers(1, &name_); }

    operator GLuint() const { return name_; }

private:
    GLuint name_ = 0;
};

inline void require_unmapped(GLuint buffer) {
    constexpr std::size_t persistent = 0x40;  // GL_MAP_PERSISTENT_BIT, of GL 4.4
    const BoundGlBuffer bound(buffer);
    if (BoundGlBuffer::parameter(GL_BUFFER_MAPPED) != 0 &&
        (BoundGlBuffer::parameter(GL_BUFFER_ACCESS_FLAGS) & persistent) == 0) {
        fail("GL buffer $0 is mapped. Unmap it first.", buffer);
    }
}

inline void read_gl_buffer(GLuint buffer, std::size_t offset, std::span<std::byte> into) {
    require_unmapped(buffer);
    const GlErrorScope errors(text("Reading GL buffer $0", buffer));
    const BoundGlBuffer bound(buffer);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    if (!into.empty())
        glGetBufferSubData(BoundGlBuffer::target, static_cast<GLintptr>(offset),
                           static_cast<GLsizeiptr>(into.size()), into.data());
    errors.check();
}

/// Goes through a buffer of our own, since one with immutable storage may refuse glBufferSubData.
inline void write_gl_buffer(GLuint buffer, std::size_t offset, std::span<const std::byte> bytes) {
    if (bytes.empty()) return;
    if (offset + bytes.size() > gl_buffer_size(buffer))
        fail("GL buffer $0 has shrunk, and the results no longer fit.", buffer);
    require_unmapped(buffer);
    const GlErrorScope errors(text("Writing $0 bytes to GL buffer $1", bytes.size(), buffer));
    const GlBuffer source(bytes);
    errors.check();
    const BoundGlBuffer bound(source);
    const auto previous = static_cast<GLuint>(gl_integer(GL_COPY_WRITE_BUFFER_BINDING));
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glCopyBufferSubData(BoundGlBuffer::target, GL_COPY_WRITE_BUFFER, 0, static_cast<GLintptr>(offset),
                        static_cast<GLsizeiptr>(bytes.size()));
    glBindBuffer(GL_COPY_WRITE_BUFFER, previous);
    errors.check();
}

}  // namespace clmarshal::detail
