// Lending a GL buffer to OpenCL. Include your GL loader first.
#pragma once

#include "gl.hpp"
#include "graphics/gl_write_claim.hpp"
#include "opencl/stream.hpp"

namespace clmarshal::gl {

enum class Access : std::uint8_t { read, read_write };

/// While it lives, kernels may use stream() and GL must leave the buffer alone. The buffer is shared if the
/// device and context allow that and the records start at its first byte, and is otherwise copied in here and
/// back at the end.
class LentBuffer {
public:
    /// Without `count`, all the records that fit after `byte_offset`.
    LentBuffer(QueueRef queue, GLuint buffer, const Layout& layout, Access access = Access::read_write,
               std::size_t byte_offset = 0, std::optional<std::size_t> count = {})
        : queue_(queue.retain()),
          buffer_(buffer),
          offset_(byte_offset),
          access_(access),
          shared_(byte_offset == 0 ? share(queue, buffer) : cl::Buffer()),
          stream_(shared_() != nullptr ? DynamicStream::over(shared_, layout, 0, count)
                                       : copy_in(layout, count)) {
        if (access == Access::read_write) claim_.emplace(buffer, byte_offset, stream_.size_bytes());
        if (shared_() == nullptr) return;
        glFinish();
        detail::check(clEnqueueAcquireGLObjects(queue, 1, &shared_(), 0, nullptr, nullptr),
                      "Acquiring a GL buffer");
    }
    LentBuffer(const LentBuffer&) = delete;
    LentBuffer& operator=(const LentBuffer&) = delete;

    /// Calls give_back(). It throws if that fails, so that results are never lost silently, unless the scope
    /// is already being left by an exception.
    ~LentBuffer() noexcept(false) {  // NOLINT(bugprone-exception-escape)
        try {
            give_back();
        } catch (const Error&) {
            if (std::uncaught_exceptions() == exceptions_) throw;
        }
    }

    const DynamicStream& stream() const& { return stream_; }
    void stream() const&& = delete;  // the loan would be over before the stream is used
    bool shared() const { return shared_() != nullptr; }

    /// Waits for the queue, and hands the buffer back to GL.
    void give_back() {
        if (returned_) return;
        if (shared()) {
            detail::check(clEnqueueReleaseGLObjects(queue_(), 1, &shared_(), 0, nullptr, nullptr),
                          "Releasing a GL buffer");
            detail::check(clFinish(queue_()), "Releasing a GL buffer");
        } else if (access_ == Access::read_write) {
            detail::write_gl_buffer(buffer_, offset_, stream_.map_bytes(queue_, MapMode::read));
        }
        returned_ = true;  // only now, so that a failed call can be made again
        claim_.reset();
    }

private:
    /// PoCL ends the process in clCreateFromGLBuffer, so the extension is checked first.
    static cl::Buffer share(cl_command_queue queue, GLuint buffer) {
        cl_context context = detail::context_of(queue);
        const auto properties = detail::query_list<cl_context_properties>(clGetContextInfo, context,
                                                                          cl_uint{CL_CONTEXT_PROPERTIES});
        if (std::count(properties.begin(), properties.end(), CL_GL_CONTEXT_KHR) == 0 ||
            !detail::common_traits(context).gl_sharing)
            return {};
        cl_int status = CL_SUCCESS;
        cl::Buffer memory(clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, buffer, &status));
        detail::check(status, "Sharing a GL buffer");
        return memory;
    }

    DynamicStream copy_in(const Layout& layout, std::optional<std::size_t> count) const {
        validate(layout);
        const std::size_t size = detail::gl_buffer_size(buffer_);
        const auto [records, bytes] = detail::fit_records(layout, size, offset_, count);
        DynamicStream stream = DynamicStream::over(
            detail::make_buffer(detail::context_of(queue_()), std::max<std::size_t>(bytes, 1)), layout, 0,
            records);
        detail::read_gl_buffer(buffer_, offset_, stream.map_bytes(queue_, MapMode::overwrite));
        return stream;
    }

    cl::CommandQueue queue_;
    GLuint buffer_;
    std::size_t offset_;
    Access access_;
    cl::Buffer shared_;
    DynamicStream stream_;
    std::optional<detail::GlWriteClaim> claim_;
    bool returned_ = false;
    int exceptions_ = std::uncaught_exceptions();
};

/// LentBuffer for a C++ type.
template <class T>
class Lent : public LentBuffer {
public:
    Lent(QueueRef queue, GLuint buffer, Access access = Access::read_write, std::size_t byte_offset = 0,
         std::optional<std::size_t> count = {})
        : LentBuffer(queue, buffer, layout_of<T>(), access, byte_offset, count) {}

    void stream() const&& = delete;
    Stream<T> stream() const& {
        const DynamicStream& records = LentBuffer::stream();
        return Stream<T>::over(records.underlying_buffer(), records.byte_offset(), records.size());
    }
};

}  // namespace clmarshal::gl
