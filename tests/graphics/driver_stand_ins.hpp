// What no driver at hand does: sharing buffers between GL and OpenCL, and running out of memory on request.
// This replaces OpenCL functions for the whole program, so only the graphics tests may include it.
#pragma once

#include <dlfcn.h>
#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include "support/support.hpp"

namespace stand_in {

/// Swaps one of libepoxy's function pointers, for one scope.
template <class Function>
class Swapped {
public:
    Swapped(Function*& pointer, std::type_identity_t<Function*> replacement)
        : pointer_(pointer), original_(std::exchange(pointer, replacement)) {}
    Swapped(const Swapped&) = delete;
    Swapped& operator=(const Swapped&) = delete;
    ~Swapped() { pointer_ = original_; }

private:
    Function*& pointer_;
    Function* original_;
};

/// For one scope, the given GL function does nothing but raise GL_OUT_OF_MEMORY.
template <class... Arguments>
class OutOfMemory {
public:
    explicit OutOfMemory(void (*&function)(Arguments...))
        : function_(function, [](Arguments... /*ignored*/) { pending_ = true; }) {}

private:
    static GLenum get_error() {
        static const auto driver = reinterpret_cast<GLenum (*)()>(eglGetProcAddress("glGetError"));
        return std::exchange(pending_, false) ? GL_OUT_OF_MEMORY : driver();
    }

    static inline bool pending_ = false;
    Swapped<void(Arguments...)> function_;
    Swapped<GLenum()> get_error_{epoxy_glGetError, get_error};
};

/// An OpenCL context that shares buffers with GL, as a driver with separate memories may: acquiring copies
/// the whole buffer from GL, and releasing copies all of it back. In between, GL's own copy holds only dirt.
class GlSharing {
public:
    explicit GlSharing(const cl::Device& device) : context(device), queue(context, device) { active = this; }
    GlSharing(const GlSharing&) = delete;
    GlSharing& operator=(const GlSharing&) = delete;
    ~GlSharing() {
        EXPECT_THAT(acquired_, testing::IsEmpty()) << "GL buffers were never released";
        active = nullptr;
    }

    cl_mem create(GLuint buffer, cl_int* status) const {
        cl_mem memory = clCreateBuffer(context(), CL_MEM_READ_WRITE, size_of(buffer), nullptr, status);
        twins_[memory] = buffer;
        return memory;
    }

    cl_int acquire(cl_command_queue on, cl_mem memory) const {
        const GLuint buffer = twins_.at(memory);
        if (!acquired_.insert(buffer).second) return CL_INVALID_OPERATION;
        Bytes bytes(size_of(buffer));
        glGetNamedBufferSubData(buffer, 0, static_cast<GLsizeiptr>(bytes.size()), bytes.data());
        overwrite(buffer, Bytes(bytes.size(), dirt));
        return clEnqueueWriteBuffer(on, memory, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr);
    }

    cl_int release(cl_command_queue on, cl_mem memory) const {
        const GLuint buffer = twins_.at(memory);
        if (acquired_.erase(buffer) == 0) return CL_INVALID_OPERATION;
        Bytes bytes(size_of(buffer));
        const cl_int status =
            clEnqueueReadBuffer(on, memory, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr);
        overwrite(buffer, bytes);
        return status;
    }

    static inline const GlSharing* active = nullptr;
    cl::Context context;
    cl::CommandQueue queue;

private:
    static std::size_t size_of(GLuint buffer) {
        GLint size = 0;
        glGetNamedBufferParameteriv(buffer, GL_BUFFER_SIZE, &size);
        return static_cast<std::size_t>(size);
    }
    static void overwrite(GLuint buffer, const Bytes& bytes) {
        glNamedBufferSubData(buffer, 0, static_cast<GLsizeiptr>(bytes.size()), bytes.data());
    }

    mutable std::map<cl_mem, GLuint> twins_;
    mutable std::set<GLuint> acquired_;
};

/// The OpenCL library's own version of a function that is replaced below.
template <class Function>
Function* real(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

/// Replies to a clGet...Info call.
inline cl_int answer(std::span<const std::byte> value, std::size_t room, void* into, std::size_t* size) {
    if (into != nullptr && room < value.size()) return CL_INVALID_VALUE;
    if (into != nullptr) std::memcpy(into, value.data(), value.size());
    if (size != nullptr) *size = value.size();
    return CL_SUCCESS;
}

}  // namespace stand_in

// NOLINTBEGIN(misc-definitions-in-headers, readability-inconsistent-declaration-parameter-name)

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, std::size_t room, void* into,
                       std::size_t* size) {
    static const auto driver = stand_in::real<decltype(clGetDeviceInfo)>("clGetDeviceInfo");
    if (key != CL_DEVICE_EXTENSIONS) return driver(device, key, room, into, size);
    // Listed always, so that it does not matter when it is asked for. A context must still ask to share.
    const std::string list = cm::detail::query_text(driver, device, key) + " cl_khr_gl_sharing";
    return stand_in::answer(std::as_bytes(std::span(list.c_str(), list.size() + 1)), room, into, size);
}

cl_int clGetContextInfo(cl_context context, cl_context_info key, std::size_t room, void* into,
                        std::size_t* size) {
    static const auto driver = stand_in::real<decltype(clGetContextInfo)>("clGetContextInfo");
    const stand_in::GlSharing* sharing = stand_in::GlSharing::active;
    if (key != CL_CONTEXT_PROPERTIES || sharing == nullptr || context != sharing->context())
        return driver(context, key, room, into, size);
    const std::array<cl_context_properties, 3> properties{
        CL_GL_CONTEXT_KHR, reinterpret_cast<cl_context_properties>(eglGetCurrentContext()), 0};
    return stand_in::answer(std::as_bytes(std::span(properties)), room, into, size);
}

cl_mem clCreateFromGLBuffer(cl_context /*context*/, cl_mem_flags /*flags*/, cl_GLuint buffer,
                            cl_int* status) {
    return stand_in::GlSharing::active->create(buffer, status);
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint /*count*/, const cl_mem* memory,
                                 cl_uint /*waits*/, const cl_event* /*wait_list*/, cl_event* /*done*/) {
    return stand_in::GlSharing::active->acquire(queue, *memory);
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint /*count*/, const cl_mem* memory,
                                 cl_uint /*waits*/, const cl_event* /*wait_list*/, cl_event* /*done*/) {
    return stand_in::GlSharing::active->release(queue, *memory);
}

// NOLINTEND(misc-definitions-in-headers, readability-inconsistent-declaration-parameter-name)
