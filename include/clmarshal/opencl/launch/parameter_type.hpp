// Learning a kernel parameter's type from the compiler that built the kernel.
#pragma once

#include "../measure/type_probe.hpp"
#include "program_source.hpp"

namespace clmarshal::detail {

/// Nothing if the program has no source to ask about. Throws if the type has no layout.
inline std::optional<DeviceType> probe_parameter(const Parameter& parameter, const ProgramSource& program,
                                                 cl_device_id device, const Layout* layout) {
    std::string log;
    std::optional<DeviceType> type =
        TypeProbe(program.asker(device), device, parameter.type, program.stamps().layout_names(), layout)
            .run(log);
    if (type || log.empty()) return type;
    fail("The compiler cannot tell the layout of `$0`. To do without the check, pass a plain buffer.\n$1",
         parameter.type, log);
}

/// The parameter's type on each of the program's devices, or none if no compiler can be asked. Built-in names
/// and the packed type of `layout` need no asking.
inline std::vector<DeviceType> types_of(const Parameter& parameter, const ProgramSource& program,
                                        const Layout* layout) {
    if (const auto built_in = BuiltInType::named(parameter.type)) return {DeviceType::of(*built_in)};
    if (parameter.type == "half") return {DeviceType::half()};
    if (layout != nullptr && parameter.type == layout->name + "_packed" &&
        program.stamps().layout_hash_of(layout->name) == hex(layout_hash(*layout), 16))
        return {{.size = layout->stride, .alignment = packed_alignment(*layout), .packed = true}};
    std::vector<DeviceType> types;
    for (cl_device_id device : program.devices()) {
        // The answer about a typedef of a number is the same for every layout, and so is remembered for all.
        const bool expects_number = layout != nullptr && layout->bare;
        auto type = probe_parameter(parameter, program, device, expects_number ? nullptr : layout);
        if (expects_number && !(type && type->built_in))
            type = probe_parameter(parameter, program, device, layout);
        if (type) types.push_back(std::move(*type));
    }
    return types;
}

}  // namespace clmarshal::detail
