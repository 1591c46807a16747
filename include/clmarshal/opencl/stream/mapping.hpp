// Host memory that a device shares for a while.
#pragma once

#include "../device/api.hpp"

namespace clmarshal {

namespace detail {

/// Ends a device's use of host memory. Mapping is what makes a driver bring that memory up to date.
class Loan {
public:
    Loan(cl::CommandQueue queue, cl::Buffer buffer, std::size_t bytes)
        : queue_(std::move(queue)), buffer_(std::move(buffer)), bytes_(bytes) {}
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() {
        void* memory = clEnqueueMapBuffer(queue_(), buffer_(), CL_TRUE, CL_MAP_READ, 0, bytes_, 0, nullptr,
                                          nullptr, nullptr);
        if (memory != nullptr) clEnqueueUnmapMemObject(queue_(), buffer_(), memory, 0, nullptr, nullptr);
        clFinish(queue_());
    }

private:
    cl::CommandQueue queue_;
    cl::Buffer buffer_;
    std::size_t bytes_;
};

}  // namespace detail

/// A read or write that is under way. It waits for that when it is destroyed, so declare it after the host
/// memory.
class [[nodiscard]] Transfer {
public:
    Transfer() = default;
    explicit Transfer(cl::Event event) : event_(std::move(event)) {}
    Transfer(Transfer&&) = default;
    /// The transfer that this held is waited for.
    Transfer& operator=(Transfer&& other) noexcept {
        const Transfer earlier(std::move(*this));
        event_ = std::move(other.event_);
        return *this;
    }
    ~Transfer() {
        if (event_() != nullptr) clWaitForEvents(1, &event_());
    }

    /// Throws if the transfer failed.
    void wait() const {
        if (event_() != nullptr) detail::check(clWaitForEvents(1, &event_()), "A transfer");
    }
    const cl::Event& event() const { return event_; }

private:
    cl::Event event_;
};

enum class MapMode : std::uint8_t {
    read,
    read_write,
    overwrite,  ///< the old contents are not fetched, so write every byte
};

/// A stream's records in host memory, until it is destroyed. On a CPU device nothing is copied.
template <class T>
class Mapped : public std::span<T> {
public:
    Mapped(QueueRef queue, BufferRef buffer, std::span<T> records)
        : std::span<T>(records), queue_(queue.retain()), buffer_(buffer.retain()) {}
    Mapped(const Mapped&) = delete;
    Mapped& operator=(const Mapped&) = delete;
    /// Waits, so that any queue may use the stream next.
    ~Mapped() {
        if (this->empty()) return;
        clEnqueueUnmapMemObject(queue_(), buffer_(), this->data(), 0, nullptr, nullptr);
        clFinish(queue_());
    }

private:
    cl::CommandQueue queue_;
    cl::Buffer buffer_;
};

}  // namespace clmarshal
