// Refusing kernels that take a decoded struct from the host. set_arguments() would refuse the argument, but
// clSetKernelArg would not.
#pragma once

#include "../program/program_info.hpp"

namespace clmarshal::detail {

inline void refuse_decoded_arguments(const cl::Program& program, const std::vector<Layout>& layouts) {
    std::map<std::string, std::string> unsafe;  // a struct's name on the device, and on the host
    const auto add = [&](const Layout& layout) {
        if (!layout.bare && holds_values(layout) && !decodes_in_place(layout))
            unsafe.insert({opencl_value_type(layout), layout.name});
    };
    for (const Layout& layout : layouts) {
        add(layout);
        for (const Member& member : members(layout)) {
            if (member.field().record) add(*member.field().record);
        }
    }
    for (const std::string& name : kernel_names(program())) {
        for (const Parameter& parameter : reported_parameters(make_kernel(program, name.c_str())())) {
            if (parameter.space == CL_KERNEL_ARG_ADDRESS_LOCAL || !unsafe.contains(parameter.type_name()))
                continue;
            const std::string& type = unsafe.at(parameter.type_name());
            const bool listed = std::any_of(layouts.begin(), layouts.end(),
                                            [&](const Layout& layout) { return layout.name == type; });
            fail(
                "Kernel $0 takes `$1` as $2, which the device lays out in its own way and not as the host "
                "does. Declare it $4_packed$3 and read it with $4_$5()$6.$7",
                name, parameter.name, parameter.spelling(), parameter.is_pointer() ? "*" : "", type,
                parameter.is_pointer() ? "load" : "unpack",
                listed ? "" : text(", and add $0 to the types that you build with", type),
                parameter.is_pointer()
                    ? text(" For a clmarshal::Scratch, which the host never sees, declare it $0_decoded*.",
                           type)
                    : "");
        }
    }
}

}  // namespace clmarshal::detail
