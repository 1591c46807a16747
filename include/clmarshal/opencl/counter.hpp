// The host's side of appending.
#pragma once

#include "dynamic_stream.hpp"

namespace clmarshal {

/// What became of the records that kernels offered.
struct AppendCount {
    std::uint64_t stored = 0;    ///< at the start of the stream, in no particular order
    std::uint64_t dropped = 0;   ///< those that did not fit
    std::uint64_t rejected = 0;  ///< those refused with cm_reject(), such as triangles with a bad index
    bool operator==(const AppendCount&) const = default;
};

/// The counter under which kernels append to one stream. They take it as `global cm_counter*`.
class Counter {
public:
    /// The other half of the 32-bit range absorbs appends that are in flight when the stream fills.
    static constexpr std::size_t max_capacity = std::size_t{1} << 31U;

    Counter(QueueRef queue, const DynamicStream& target)
        : context_(detail::context_of(queue)), capacity_(target.size()), place_(target.place()) {
        if (capacity_ > max_capacity) {
            detail::fail("$0: a counter serves up to $1 records, and the stream has $2. Append to a slice.",
                         target.layout().name, max_capacity, capacity_);
        }
        // The second copy is what reset() restores.
        const State empty{0, static_cast<cl_uint>(capacity_), 0, 0};
        const State both[]{empty, empty};
        buffer_ = detail::make_buffer(context_, sizeof(both), CL_MEM_COPY_HOST_PTR, both);
    }

    /// Starts again from an empty stream. It does not wait.
    void reset(QueueRef queue) const {
        check_queue(queue);
        detail::check(clEnqueueCopyBuffer(queue, buffer_(), buffer_(), sizeof(State), 0, sizeof(State), 0,
                                          nullptr, nullptr),
                      "Resetting a counter");
    }

    /// Waits for the queue.
    AppendCount read(QueueRef queue) const {
        State state{};
        check_queue(queue);
        detail::read_buffer(queue, buffer_(), 0, {reinterpret_cast<std::byte*>(&state), sizeof(state)});
        return {state.stored, state.dropped, state.rejected};
    }

    std::size_t capacity() const { return capacity_; }
    bool serves(const DynamicStream& stream) const {
        return stream.place().memory == place_.memory && stream.place().address == place_.address &&
               stream.size() >= capacity_;
    }
    const cl::Buffer& buffer() const { return buffer_; }
    cl_context context() const { return context_; }

private:
    /// cm_counter in kernels/counter.cl.
    struct State {
        cl_uint stored, capacity;
        cl_ulong dropped, rejected;
    };

    void check_queue(cl_command_queue queue) const {
        if (detail::context_of(queue) != context_)
            detail::fail("The counter belongs to another OpenCL context than the queue.");
    }

    cl_context context_;
    std::size_t capacity_;
    DynamicStream::Place place_;
    cl::Buffer buffer_;
};

}  // namespace clmarshal
