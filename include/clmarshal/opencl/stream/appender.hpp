// The host's side of appending.
#pragma once

#include "stream.hpp"

namespace clmarshal {

/// What became of the records that kernels offered.
struct AppendCount {
    std::uint64_t stored = 0;    ///< at the start of the stream, in no particular order
    std::uint64_t dropped = 0;   ///< those that did not fit
    std::uint64_t rejected = 0;  ///< those refused with cm_reject(), such as triangles with a bad index
    bool operator==(const AppendCount&) const = default;
};

namespace detail {

/// cm_append_state in kernels/support/append.cl.
struct AppendState {
    cl_uint stored = 0;
    cl_uint capacity = 0;
    cl_ulong dropped = 0;
    cl_ulong rejected = 0;
    cl_ulong offset = 0;
};

struct AppenderAccess;

}  // namespace detail

/// A stream that kernels append to, with its capacity and count. It is one kernel argument, declared as
/// `CM_APPENDER(Type, name)`. Copies share the records and the count.
class DynamicAppender {
public:
    /// The other half of the 32-bit range absorbs appends that are in flight when the stream fills.
    static constexpr std::size_t max_capacity = std::size_t{1} << 31U;

    /// Appends fill `stream` from its first record. It may be a slice, or lie over an existing buffer.
    DynamicAppender(QueueRef queue, DynamicStream stream) : stream_(std::move(stream)) {
        stream_.require_queue(queue);
        if ((stream_.place().flags & CL_MEM_READ_ONLY) != 0)
            detail::fail("$0: kernels cannot append to a CL_MEM_READ_ONLY buffer.", stream_.layout().name);
        if (capacity() > max_capacity) {
            detail::fail("$0: an appender holds up to $1 records, and the stream has $2. Append to a slice.",
                         stream_.layout().name, max_capacity, capacity());
        }
        // The second copy is what reset() restores.
        const State empty{.capacity = static_cast<cl_uint>(capacity()), .offset = stream_.byte_offset()};
        const State both[]{empty, empty};
        state_ = detail::make_buffer(stream_.context(), sizeof(both), CL_MEM_COPY_HOST_PTR, both);
    }

    /// Starts again from an empty stream. It does not wait.
    void reset(QueueRef queue) const {
        stream_.require_queue(queue);
        detail::check(clEnqueueCopyBuffer(queue, state_(), state_(), sizeof(State), 0, sizeof(State), 0,
                                          nullptr, nullptr),
                      "Resetting an appender");
    }

    /// What became of the records offered since the last reset. It waits for the queue.
    AppendCount count(QueueRef queue) const {
        State state;
        stream_.require_queue(queue);
        detail::read_buffer(queue, state_(), 0, {reinterpret_cast<std::byte*>(&state), sizeof(state)});
        return {state.stored, state.dropped, state.rejected};
    }

    /// The part of the stream that has been filled. It waits for the queue.
    DynamicStream stored(QueueRef queue) const { return stream_.slice(0, count(queue).stored); }

    const DynamicStream& stream() const { return stream_; }
    std::size_t capacity() const { return stream_.size(); }

private:
    friend detail::AppenderAccess;
    using State = detail::AppendState;

    DynamicStream stream_;
    cl::Buffer state_;
};

/// DynamicAppender for a C++ type.
template <class T>
class Appender : public DynamicAppender {
public:
    Appender(QueueRef queue, const Stream<T>& stream) : DynamicAppender(queue, stream), stream_(stream) {}

    Stream<T> stored(QueueRef queue) const { return stream_.slice(0, count(queue).stored); }
    const Stream<T>& stream() const { return stream_; }

private:
    Stream<T> stream_;
};

/// Only the library binds an appender's state, so that it always goes with its own records.
struct detail::AppenderAccess {
    static cl_mem state(const DynamicAppender& appender) { return appender.state_(); }
};

}  // namespace clmarshal
