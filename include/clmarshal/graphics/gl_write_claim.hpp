// Keeps two writable loans of a GL buffer apart. The later copy back would erase the other's results.
#pragma once

#include <mutex>
#include <thread>

#include "../base/error.hpp"

namespace clmarshal::detail {

class GlWriteClaim {
public:
    GlWriteClaim(GLuint buffer, std::size_t offset, std::size_t bytes)
        : buffer_(buffer), begin_(offset), end_(offset + bytes) {
        const std::lock_guard lock(mutex_);
        for (const GlWriteClaim* other : live_) {
            if (other->thread_ != thread_ || other->buffer_ != buffer_ ||
                std::max(begin_, other->begin_) >= std::min(end_, other->end_))
                continue;
            fail(
                "Bytes $0 to $1 of GL buffer $2 are already lent for writing. Give each loan a count, so "
                "that they do not overlap, or lend the buffer once.",
                other->begin_, other->end_ - 1, buffer_);
        }
        live_.push_back(this);
    }
    GlWriteClaim(const GlWriteClaim&) = delete;
    GlWriteClaim& operator=(const GlWriteClaim&) = delete;
    ~GlWriteClaim() {
        const std::lock_guard lock(mutex_);
        std::erase(live_, this);
    }

private:
    static inline std::mutex mutex_;
    static inline std::vector<const GlWriteClaim*> live_;

    std::thread::id thread_ = std::this_thread::get_id();  // another thread's context has other buffer names
    GLuint buffer_;
    std::size_t begin_;
    std::size_t end_;
};

}  // namespace clmarshal::detail
