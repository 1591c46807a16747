// Running the self-test of one layout's work-group accessors.
#pragma once

#include "../device/group_size.hpp"
#include "../stream/appender.hpp"
#include "known_records.hpp"

namespace clmarshal::detail {

/// Two groups take the records: one is full, and takes several turns if records are long; one is nearly
/// empty.
inline void run_group_probe(cl_command_queue queue, const cl::Program& program, const Layout& layout,
                            Report& report) {
    const cl::Kernel kernel = make_kernel(program, group_probe_name(layout).c_str());
    const std::size_t wanted = layout.stride <= longest_staged_record ? 256 : 2;
    const std::size_t group = std::min(wanted, kernel_group_limit(kernel(), device_of(queue)));
    const std::size_t count = group + std::min<std::size_t>(group / 2, 5);
    const std::size_t failures_before = report.failures.size();
    const auto run = [&](std::size_t offset, bool backward) {
        if (report.failures.size() != failures_before) return;
        const KnownRecords known(queue, layout, count, offset);
        const DynamicStream in = known.input();
        const DynamicStream out = known.output();
        const DynamicAppender kept(queue, known.output());
        const cl::Buffer shown = known.blank_lanes();
        const cl::Buffer given = known.given_lanes();
        Launch(kernel)
            .buffer(in.underlying_buffer()())
            .buffer(out.underlying_buffer()())
            .buffer(kept.stream().underlying_buffer()())
            .buffer(AppenderAccess::state(kept))
            .buffer(shown())
            .buffer(given())
            .u64(in.byte_offset())
            .u32(count)
            .u32(backward ? 1 : 0)
            .enqueue(queue, 2, group);
        known.judge_shown(shown, layout.name + "_load_group", report);
        known.judge_stored(out, layout.name + "_store_group", report);
        known.judge_kept(kept.stream(), kept.count(queue).stored, known.probe().written(), false,
                         layout.name + "_append_group", report);
    };
    for (const std::size_t offset : probe_offsets) {
        if (offset % layout.alignment == 0) run(offset, false);
    }
    run(0, true);
}

}  // namespace clmarshal::detail
