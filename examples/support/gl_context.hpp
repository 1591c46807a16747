// A GL 4.3 context with no window, through EGL, for the examples, tests and benchmarks.
#pragma once

#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace support {

/// Makes a context current on the first EGL device that gives one and has $CLMARSHAL_GL_DEVICE in its
/// renderer.
inline void start_gl() {
    static const bool started = [] {
        const char* wanted = std::getenv("CLMARSHAL_GL_DEVICE");
        std::array<EGLDeviceEXT, 16> devices{};
        EGLint count = 0;
        eglQueryDevicesEXT(devices.size(), devices.data(), &count);
        for (std::size_t k = 0; k < static_cast<std::size_t>(count); ++k) {
            EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[k], nullptr);
            if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE ||
                eglBindAPI(EGL_OPENGL_API) == EGL_FALSE)
                continue;
            constexpr std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION,
                                                    3, EGL_NONE};
            EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
            if (context == EGL_NO_CONTEXT ||
                eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_FALSE)
                continue;
            if (wanted == nullptr ||
                std::string(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).find(wanted) !=
                    std::string::npos)
                return true;
        }
        return false;
    }();
    if (!started)
        throw std::runtime_error(
            "No EGL device gives a GL 4.3 context. For llvmpipe: sudo apt install libegl1 libgl1-mesa-dri");
}

/// Links shaders, given by stage. `captured` names an output for transform feedback.
inline GLuint link_program(std::initializer_list<std::pair<GLenum, std::string>> stages,
                           const char* captured = nullptr) {
    const GLuint program = glCreateProgram();
    std::array<char, 4096> log{};
    std::string logs;
    for (const auto& [stage, source] : stages) {
        const GLuint shader = glCreateShader(stage);
        const char* letters = source.c_str();
        glShaderSource(shader, 1, &letters, nullptr);
        glCompileShader(shader);
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        logs += log.data();
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    if (captured != nullptr) glTransformFeedbackVaryings(program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    if (linked == GL_FALSE) throw std::runtime_error(logs + log.data());
    return program;
}

template <class Range>
GLuint make_gl_buffer(const Range& contents) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(contents.size() * sizeof(contents[0])),
                 contents.data(), GL_DYNAMIC_COPY);
    return buffer;
}

inline GLuint make_vertex_array() {
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    return array;
}

/// Makes an RGBA image the target of draws.
inline void draw_offscreen(GLsizei width, GLsizei height) {
    GLuint framebuffer = 0;
    GLuint image = 0;
    glGenRenderbuffers(1, &image);
    glBindRenderbuffer(GL_RENDERBUFFER, image);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, image);
    glViewport(0, 0, width, height);
}

}  // namespace support
