// What a bulk kernel requires of its layouts, streams and queue.
#pragma once

#include "../../check/coverage.hpp"
#include "../stream/stream.hpp"

namespace clmarshal::detail {

/// One of a kernel's streams: what it must hold.
class Port {
public:
    Port(Layout layout, std::string role) : layout_(std::move(layout)), role_(std::move(role)) {
        validate(layout_);
        fingerprint_ = DynamicStream::fingerprint_of(layout_);
    }

    const Layout& layout() const { return layout_; }

    void require(cl_context context, const DynamicStream& stream, bool writes) const {
        stream.require(context, layout_, fingerprint_, role_);
        if ((stream.place().flags & (writes ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)) != 0) {
            fail("$0 is in a $1 buffer.", role_, writes ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY");
        }
    }

private:
    Layout layout_;
    std::string role_;
    std::uint64_t fingerprint_ = 0;
};

inline void require_queue(cl_command_queue queue, const cl::Context& context) {
    if (context_of(queue) != context()) fail("The queue belongs to another OpenCL context than the kernel.");
}

inline void require_holdable(const Layout& layout) {
    if (!fits_in_private_memory(layout)) {
        fail(
            "$0 takes about $1 bytes when decoded, more than the 128 KiB that a work-item can hold. Use its "
            "getters and setters in a kernel of your own.",
            layout.name, decoded_size(layout));
    }
}

inline void require_whole_record(const Layout& layout) {
    if (!holds_values(layout))
        fail("$0 has only counters, which a whole-record load or store does not move.", layout.name);
    require_holdable(layout);
}

}  // namespace clmarshal::detail
