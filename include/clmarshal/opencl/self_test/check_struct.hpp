// Checking a hand-written device struct against the host's.
#pragma once

#include "../../check/report.hpp"
#include "../../reflect/layout_of.hpp"
#include "../device/device.hpp"

namespace clmarshal {
/// Checks the struct that `source` declares as `type` ("struct Vertex", or a typedef's name) against the
/// layout, as compare() does. Throws if the source does not compile.
Report check_struct(ContextRef context, DeviceRef device, const Layout& layout, std::string_view source,
                    std::string_view type, const std::string& options = {});

template <class T>
Report check_struct(ContextRef context, DeviceRef device, std::string_view source, std::string_view type,
                    const std::string& options = {}) {
    return check_struct(context, device, layout_of<T>(), source, type, options);
}

}  // namespace clmarshal

#ifndef CLMARSHAL_COMPILED
#include "check_struct_impl.hpp"
#endif
