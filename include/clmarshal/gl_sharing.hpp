// Lending a GL buffer to OpenCL. Include your GL loader first.
#pragma once

#include <mutex>

#include "gl.hpp"
#include "graphics/gl_share_group.hpp"
#include "opencl/stream/stream.hpp"

namespace clmarshal::detail {

/// What all the loans of one GL buffer have in common: which bytes are lent for writing, and who holds the
/// buffer. Sharing takes a whole buffer from GL, so meanwhile the other loans reach it through OpenCL.
class GlLender {
public:
    struct Range {
        std::size_t offset = 0;
        std::size_t bytes = 0;
        bool operator==(const Range&) const = default;
    };

    explicit GlLender(GLuint buffer) : buffer_(buffer) {}

    /// The lender of a buffer of the current context. It lives as long as a loan keeps it.
    static std::shared_ptr<GlLender> of(GLuint buffer) {
        static std::mutex list_mutex;
        static std::vector<std::weak_ptr<GlLender>> lenders;
        require_gl_buffer(buffer);
        const std::lock_guard lock(list_mutex);
        std::erase_if(lenders, [](const std::weak_ptr<GlLender>& lender) { return lender.expired(); });
        for (const std::weak_ptr<GlLender>& entry : lenders) {
            std::shared_ptr<GlLender> lender = entry.lock();
            if (lender && lender->buffer_ == buffer && lender->contexts_.is_current()) return lender;
        }
        auto lender = std::make_shared<GlLender>(buffer);
        lenders.push_back(lender);
        return lender;
    }

    /// Hold this around every other call: contexts on several threads may share the buffer.
    std::unique_lock<std::mutex> lock() { return std::unique_lock(mutex_); }

    std::size_t size() const {
        return held_by_opencl() ? query<std::size_t>(clGetMemObjectInfo, memory_(), cl_uint{CL_MEM_SIZE})
                                : gl_buffer_size(buffer_);
    }

    /// Two writable loans must not overlap: the later copy back would erase the other's results.
    void require_unclaimed(Range range) const {
        for (const Range& other : claims_) {
            if (std::max(range.offset, other.offset) >=
                std::min(range.offset + range.bytes, other.offset + other.bytes))
                continue;
            fail(
                "Bytes $0 to $1 of GL buffer $2 are already lent for writing. Give each loan a count, so "
                "that they do not overlap, or lend the buffer once.",
                other.offset, other.offset + other.bytes - 1, buffer_);
        }
    }
    void claim(Range range) { claims_.push_back(range); }
    void drop_claim(Range range) { std::erase(claims_, range); }

    bool held_by_opencl() const { return memory_() != nullptr; }

    /// Takes the buffer from GL. `memory` is its twin from clCreateFromGLBuffer.
    void acquire(const cl::CommandQueue& queue, const cl::Buffer& memory) {
        glFinish();
        check(clEnqueueAcquireGLObjects(queue(), 1, &memory(), 0, nullptr, nullptr), "Acquiring a GL buffer");
        queue_ = queue;
        memory_ = memory;
    }

    /// Waits for the queue that acquired the buffer, and hands the buffer back to GL.
    void release() {
        check(clEnqueueReleaseGLObjects(queue_(), 1, &memory_(), 0, nullptr, nullptr),
              "Releasing a GL buffer");
        check(clFinish(queue_()), "Releasing a GL buffer");
        forget_holder();
    }
    void forget_holder() { memory_ = cl::Buffer(); }

    void read(std::size_t offset, std::span<std::byte> into) const {
        if (held_by_opencl()) {
            read_buffer(queue_(), memory_(), offset, into);
        } else {
            read_gl_buffer(buffer_, offset, into);
        }
    }

    void write(std::size_t offset, std::span<const std::byte> bytes) const {
        if (bytes.empty()) return;
        if (held_by_opencl()) {
            check(clEnqueueWriteBuffer(queue_(), memory_(), CL_TRUE, offset, bytes.size(), bytes.data(), 0,
                                       nullptr, nullptr),
                  "Writing to a shared GL buffer");
        } else if (contexts_.is_current()) {
            write_gl_buffer(buffer_, offset, bytes);
        } else {
            fail("GL buffer $0 was lent by another GL context. Make that one current to give it back.",
                 buffer_);
        }
    }

private:
    GLuint buffer_;
    GlShareGroup contexts_;
    std::mutex mutex_;
    std::vector<Range> claims_;
    cl::CommandQueue queue_;
    cl::Buffer memory_;  ///< null while GL holds the buffer
};

}  // namespace clmarshal::detail

namespace clmarshal::gl {

enum class Access : std::uint8_t { read, read_write };

/// While it lives, kernels may use stream() and GL must leave the buffer alone. The buffer is shared if the
/// device and context allow that, the records start at its first byte, and no other loan shares it. Otherwise
/// the records are copied in here, and back at the end.
class LentBuffer {
public:
    /// Without `count`, all the records that fit after `byte_offset`.
    LentBuffer(QueueRef queue, GLuint buffer, const Layout& layout, Access access = Access::read_write,
               std::size_t byte_offset = 0, std::optional<std::size_t> count = {})
        : queue_(queue.retain()),
          access_(access),
          lender_(detail::GlLender::of(buffer)),
          stream_(take(buffer, layout, byte_offset, count)) {}
    LentBuffer(const LentBuffer&) = delete;
    LentBuffer& operator=(const LentBuffer&) = delete;

    /// Calls give_back(). It throws if that fails, so that results are never lost silently, unless the scope
    /// is already being left by an exception.
    ~LentBuffer() noexcept(false) {  // NOLINT(bugprone-exception-escape)
        try {
            give_back();
        } catch (const Error&) {
            end_loan();
            if (std::uncaught_exceptions() == exceptions_) throw;
        }
    }

    const DynamicStream& stream() const& { return stream_; }
    void stream() const&& = delete;  // the loan would be over before the stream is used
    bool shared() const { return shared_; }

    /// Waits for the queue, and puts the results in the buffer. If it throws, the loan goes on and keeps its
    /// results, so the call can be made again.
    void give_back() {
        if (!lender_) return;
        if (shared_) {
            const auto lock = lender_->lock();
            lender_->release();
            holding_ = false;
        } else if (access_ == Access::read_write) {
            const auto results = stream_.map_bytes(queue_, MapMode::read);
            const auto lock = lender_->lock();
            lender_->write(range_.offset, results);
        }
        end_loan();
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

    DynamicStream take(GLuint buffer, const Layout& layout, std::size_t offset,
                       std::optional<std::size_t> count) {
        validate(layout);
        const auto lock = lender_->lock();
        const auto [records, bytes] = detail::fit_records(layout, lender_->size(), offset, count);
        range_ = {offset, bytes};
        if (access_ == Access::read_write) lender_->require_unclaimed(range_);

        cl::Buffer memory =
            offset == 0 && !lender_->held_by_opencl() ? share(queue_(), buffer) : cl::Buffer();
        shared_ = memory() != nullptr;
        if (!shared_)
            memory = detail::make_buffer(detail::context_of(queue_()), std::max<std::size_t>(bytes, 1));
        DynamicStream stream = DynamicStream::over(memory, layout, 0, records);
        if (shared_) {
            lender_->acquire(queue_, memory);
            holding_ = true;
        } else {
            lender_->read(offset, stream.map_bytes(queue_, MapMode::overwrite));
        }
        if (access_ == Access::read_write) lender_->claim(range_);
        return stream;
    }

    void end_loan() {
        const std::shared_ptr<detail::GlLender> lender = std::move(lender_);
        const auto lock = lender->lock();
        if (access_ == Access::read_write) lender->drop_claim(range_);
        if (holding_) lender->forget_holder();  // releasing it failed
    }

    cl::CommandQueue queue_;
    Access access_;
    std::shared_ptr<detail::GlLender> lender_;  ///< null once the loan is over
    detail::GlLender::Range range_;
    bool shared_ = false;
    bool holding_ = false;  ///< the buffer is shared, and not yet released
    DynamicStream stream_;  ///< after the members that take() uses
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
