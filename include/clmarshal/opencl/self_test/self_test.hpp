// The startup self-test.
#pragma once

#include "../../check/report.hpp"
#include "../../reflect/layout_of.hpp"
#include "../device/device.hpp"

namespace clmarshal {
/// Checks size, stride, alignment and every field's value, as they are read, written and appended in global
/// memory, under the given build options. Where the work-group accessors go through local memory, as on a
/// GPU, it checks those too. What has passed on this device and driver is not run again.
Report self_test(ContextRef context, DeviceRef device, const std::vector<Layout>& layouts,
                 const std::string& options = {});

inline Report self_test(ContextRef context, DeviceRef device, const Layout& layout,
                        const std::string& options = {}) {
    return self_test(context, device, std::vector{layout}, options);
}

template <class First, class... Rest>
Report self_test(ContextRef context, DeviceRef device, const std::string& options = {}) {
    return self_test(context, device, layouts_of<First, Rest...>(), options);
}

/// As self_test(), but for every accessor in every memory, and always run.
Report full_self_test(ContextRef context, DeviceRef device, const std::vector<Layout>& layouts,
                      const std::string& options = {});

/// As full_self_test(), on accessor text that you supply: a generated file, say, or an edited one.
Report self_test_source(ContextRef context, DeviceRef device, const std::vector<Layout>& layouts,
                        const std::string& accessors, const std::string& options = {});

}  // namespace clmarshal

#ifndef CLMARSHAL_COMPILED
#include "self_test_impl.hpp"
#endif
