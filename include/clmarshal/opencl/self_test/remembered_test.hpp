// Running the self-test only for what has not passed before.
#pragma once

#include "../program/answer_cache.hpp"
#include "probe_run.hpp"

namespace clmarshal::detail {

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

}  // namespace clmarshal::detail
