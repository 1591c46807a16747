// The self-test of a bulk kernel. The user's code cannot be run on made-up records, so the test builds the
// same kernel, in the same shape, round code that shows what it was given.
#pragma once

#include "shape.hpp"

namespace clmarshal::detail {

/// Throws if a device of the context cannot take one of the layouts.
inline void require_supported(cl_context context, const std::vector<Layout>& layouts) {
    for (cl_device_id device : devices_of(context)) {
        const DeviceTraits traits = device_traits(device);
        Report report = empty_report(device, layouts);
        for (const Layout& layout : layouts) {
            if (const auto failure = unsupported(layout, traits)) report.failures.push_back(*failure);
        }
        report.throw_if_failed();
    }
}

/// The start of a bulk kernel's source.
inline ProgramText with_accessors(const DeviceTraits& traits, const std::vector<Layout>& layouts,
                                  const std::string& options) {
    ProgramText source(traits, options);
    source.ours(opencl_text(layouts, {}, {.atomics = false}));
    return source;
}

/// Tests the kernel from `offset` bytes into its buffers, and adds what is wrong to the report. Returns false
/// if the test's own kernel does not suit the device.
using KernelTest = std::function<bool(cl_command_queue queue, std::size_t offset, Report& report)>;

/// Runs `test` on each device where the kernel of `source` has not passed before, and throws if it fails.
/// Returns false where `test` does.
inline bool require_kernel_test(cl_context context, const std::vector<Layout>& layouts,
                                const std::string& source, const std::string& options,
                                const KernelTest& test) {
    std::string identity = text("$0\n$1", options, source);
    std::size_t alignment = 16;
    for (const Layout& layout : layouts) {
        identity += host_answers(layout);
        alignment = std::min(alignment, layout.alignment);
    }
    const std::vector<cl_device_id> devices = devices_of(context);
    return std::all_of(devices.begin(), devices.end(), [&](cl_device_id device) {
        const auto run = [&]() -> std::optional<std::string> {
            const cl::CommandQueue queue = make_queue(context, device);
            Report report = empty_report(device, layouts);
            for (const std::size_t offset : probe_offsets) {
                if (offset % alignment == 0 && !test(queue(), offset, report)) return std::nullopt;
                report.throw_if_failed();
            }
            return "passed";
        };
        return remembered(driver_identity(device_traits(device)) + identity, run).has_value();
    });
}

}  // namespace clmarshal::detail
