// What each form of the self-test covers.
#pragma once

#include "remembered_test.hpp"
#include "self_test.hpp"

namespace clmarshal {

CLMARSHAL_FUNCTION Report self_test(ContextRef context, DeviceRef device, const std::vector<Layout>& layouts,
                                    const std::string& options) {
    const detail::Coverage coverage{.groups = detail::prefers_staging(device_traits(device))};
    return detail::remembered_self_test(context, device, layouts, coverage, options);
}

CLMARSHAL_FUNCTION Report full_self_test(ContextRef context, DeviceRef device,
                                         const std::vector<Layout>& layouts, const std::string& options) {
    return detail::ProbeRun(device, detail::distinct_layouts(layouts), detail::Coverage::everything(),
                            options)
        .run(context);
}

CLMARSHAL_FUNCTION Report self_test_source(ContextRef context, DeviceRef device,
                                           const std::vector<Layout>& layouts, const std::string& accessors,
                                           const std::string& options) {
    return detail::ProbeRun(device, detail::distinct_layouts(layouts), detail::Coverage::everything(),
                            options, accessors)
        .run(context);
}

}  // namespace clmarshal
