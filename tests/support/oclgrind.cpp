// Oclgrind's record of which bytes of a buffer are set is sized by the host's latest store, and outlives the
// buffer. It would then report sound reads, so under it these functions make each such store a whole one.
#include "stand_in.hpp"

namespace oclgrind {

bool runs(cl_context context) { return cm::detail::common_traits(context).platform == "Oclgrind"; }

}  // namespace oclgrind

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

/// A kernel that relies on a new buffer's bytes gets dirt, and so a wrong result.
cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, std::size_t size, void* from, cl_int* status) {
    constexpr std::size_t longest_simulated = std::size_t{16} << 20U;
    if (size > longest_simulated || (flags & CL_MEM_COPY_HOST_PTR) != 0 || !oclgrind::runs(context))
        return REAL(clCreateBuffer)(context, flags, size, from, status);
    Bytes bytes(size, dirt);
    if (from == nullptr)
        return REAL(clCreateBuffer)(context, flags | CL_MEM_COPY_HOST_PTR, size, bytes.data(), status);
    cl_mem buffer = REAL(clCreateBuffer)(context, flags, size, from, status);
    std::memcpy(bytes.data(), from, size);
    const cl::CommandQueue queue(cl::Context(context, true));
    REAL(clEnqueueWriteBuffer)(queue(), buffer, CL_TRUE, 0, size, bytes.data(), 0, nullptr, nullptr);
    return buffer;
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                           std::size_t pattern_size, std::size_t offset, std::size_t size, cl_uint waits,
                           const cl_event* wait_list, cl_event* event) {
    const cl_int status = REAL(clEnqueueFillBuffer)(queue, buffer, pattern, pattern_size, offset, size, waits,
                                                    wait_list, event);
    if (status != CL_SUCCESS || !oclgrind::runs(cm::detail::context_of(queue))) return status;
    Bytes whole(cm::detail::memory_value<std::size_t>(buffer, CL_MEM_SIZE));
    cm::detail::read_buffer(queue, cl::Buffer(buffer, true), whole);
    return REAL(clEnqueueWriteBuffer)(queue, buffer, CL_TRUE, 0, whole.size(), whole.data(), 0, nullptr,
                                      nullptr);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
