// The startup self-test.
#pragma once

#include <mutex>

#include "../reflect/layout_of.hpp"
#include "pass_cache.hpp"
#include "probe_run.hpp"

namespace clmarshal {
namespace detail {

/// A pass is remembered for this process, layout by layout, and on disk for later ones. A failure never is.
inline Report remembered_self_test(cl_context context, cl_device_id device,
                                   const std::vector<Layout>& layouts, Coverage coverage,
                                   const std::string& options) {
    static std::mutex mutex;
    static std::set<std::string> passed;

    const auto key = [&](const Layout& layout, Coverage depth) {
        return text("$0 $1 $2 $3", reinterpret_cast<std::uintptr_t>(device), layout_hash(layout),
                    depth == Coverage::everything, options);
    };
    const std::vector<Layout> distinct = distinct_layouts(layouts);
    Report report = empty_report(device, distinct);
    std::vector<Layout> untested;
    const std::lock_guard lock(mutex);
    for (const Layout& layout : distinct) {
        if (!passed.contains(key(layout, coverage)) && !passed.contains(key(layout, Coverage::everything)))
            untested.push_back(layout);
    }
    if (untested.empty()) return report;

    const ProbeRun test(device, untested, coverage, options);
    const PassCache cache(test.identity());
    if (!cache.has_pass()) {
        const std::vector<std::string> types = report.types;
        report = test.run(context);
        report.types = types;
        if (!report.ok()) return report;
        cache.record_pass();
    }
    for (const Layout& layout : untested) passed.insert(key(layout, coverage));
    return report;
}

/// What device code needs tested, going by the words in it.
inline Coverage coverage_for(std::string_view source) {
    for (const std::string_view word : {"constant", "local", "_unpack", "_private", "include"}) {
        if (source.find(word) != std::string_view::npos) return Coverage::everything;
    }
    return Coverage::global_memory;
}

/// The start of any program that we hand out or run: accessors that have passed on each of the devices.
inline ProgramText tested_accessors(cl_context context, const std::vector<Layout>& layouts, Coverage coverage,
                                    const std::string& options) {
    for (cl_device_id device : devices_of(context))
        remembered_self_test(context, device, layouts, coverage, options).throw_if_failed();
    ProgramText source(prefers_staging(common_traits(context)), options);
    source.ours(opencl_source(layouts));
    return source;
}

}  // namespace detail

/// Checks size, stride, alignment and every field's value, read and written in global memory, under the given
/// build options. What has passed on this device and driver is not run again.
inline Report self_test(ContextRef context, DeviceRef device, const std::vector<Layout>& layouts,
                        const std::string& options = {}) {
    return detail::remembered_self_test(context, device, layouts, detail::Coverage::global_memory, options);
}

inline Report self_test(ContextRef context, DeviceRef device, const Layout& layout,
                        const std::string& options = {}) {
    return self_test(context, device, std::vector{layout}, options);
}

template <class First, class... Rest>
Report self_test(ContextRef context, DeviceRef device, const std::string& options = {}) {
    return self_test(context, device, layouts_of<First, Rest...>(), options);
}

/// As self_test(), but in constant, local and private memory too, and always run.
inline Report full_self_test(ContextRef context, DeviceRef device, const std::vector<Layout>& layouts,
                             const std::string& options = {}) {
    return detail::ProbeRun(device, detail::distinct_layouts(layouts), detail::Coverage::everything, options)
        .run(context);
}

/// As full_self_test(), on accessor text that you supply: a generated file, say, or an edited one.
inline Report self_test_source(ContextRef context, DeviceRef device, const std::vector<Layout>& layouts,
                               const std::string& accessors, const std::string& options = {}) {
    return detail::ProbeRun(device, detail::distinct_layouts(layouts), detail::Coverage::everything, options,
                            accessors)
        .run(context);
}

}  // namespace clmarshal
