// The startup self-test.
#pragma once

#include "../../reflect/layout_of.hpp"
#include "../program/answer_cache.hpp"
#include "probe_run.hpp"

namespace clmarshal {
namespace detail {

/// The layouts that have passed in this process, in whatever company.
class PassedLayouts {
public:
    PassedLayouts(cl_device_id device, const std::string& options)
        : setting_(text("$0 $1 $2", reinterpret_cast<std::uintptr_t>(device), environment("CLMARSHAL_STAGED"),
                        options)) {}

    bool contains(const Layout& layout, Coverage coverage) const {
        const std::lock_guard lock(mutex_);
        const std::vector<Coverage>& passes = passed_[key(layout)];
        return std::any_of(passes.begin(), passes.end(),
                           [&](Coverage pass) { return pass.covers(coverage); });
    }

    void insert(const Layout& layout, Coverage coverage) const {
        const std::lock_guard lock(mutex_);
        passed_[key(layout)].push_back(coverage);
    }

private:
    std::string key(const Layout& layout) const { return text("$0 $1", layout_hash(layout), setting_); }

    static inline std::mutex mutex_;
    static inline std::map<std::string, std::vector<Coverage>> passed_;
    std::string setting_;
};

/// A pass is remembered for this process, layout by layout, and on disk for later ones. A failure never is.
inline Report remembered_self_test(cl_context context, cl_device_id device,
                                   const std::vector<Layout>& layouts, Coverage coverage,
                                   const std::string& options) {
    const PassedLayouts passed(device, options);
    std::vector<Layout> untested = distinct_layouts(layouts);
    Report report = empty_report(device, untested);
    std::erase_if(untested, [&](const Layout& layout) { return passed.contains(layout, coverage); });
    if (untested.empty()) return report;

    const ProbeRun test(device, untested, coverage, options);
    const auto run = [&]() -> std::optional<std::string> {
        const Report result = test.run(context);
        report.failures = result.failures;
        report.details = result.details;
        return report.ok() ? std::optional<std::string>("passed") : std::nullopt;
    };
    if (!remembered(test.identity(), run)) return report;
    for (const Layout& layout : untested) passed.insert(layout, coverage);
    return report;
}

inline void require_self_test(cl_context context, const std::vector<Layout>& layouts, Coverage coverage,
                              const std::string& options) {
    for (cl_device_id device : devices_of(context))
        remembered_self_test(context, device, layouts, coverage, options).throw_if_failed();
}

}  // namespace detail

/// Checks size, stride, alignment and every field's value, as they are read, written and appended in global
/// memory, under the given build options. Where the work-group accessors go through local memory, as on a
/// GPU, it checks those too. What has passed on this device and driver is not run again.
inline Report self_test(ContextRef context, DeviceRef device, const std::vector<Layout>& layouts,
                        const std::string& options = {}) {
    const detail::Coverage coverage{.groups = detail::prefers_staging(device_traits(device))};
    return detail::remembered_self_test(context, device, layouts, coverage, options);
}

inline Report self_test(ContextRef context, DeviceRef device, const Layout& layout,
                        const std::string& options = {}) {
    return self_test(context, device, std::vector{layout}, options);
}

template <class First, class... Rest>
Report self_test(ContextRef context, DeviceRef device, const std::string& options = {}) {
    return self_test(context, device, layouts_of<First, Rest...>(), options);
}

/// As self_test(), but for every accessor in every memory, and always run.
inline Report full_self_test(ContextRef context, DeviceRef device, const std::vector<Layout>& layouts,
                             const std::string& options = {}) {
    return detail::ProbeRun(device, detail::distinct_layouts(layouts), detail::Coverage::everything(),
                            options)
        .run(context);
}

/// As full_self_test(), on accessor text that you supply: a generated file, say, or an edited one.
inline Report self_test_source(ContextRef context, DeviceRef device, const std::vector<Layout>& layouts,
                               const std::string& accessors, const std::string& options = {}) {
    return detail::ProbeRun(device, detail::distinct_layouts(layouts), detail::Coverage::everything(),
                            options, accessors)
        .run(context);
}

}  // namespace clmarshal
