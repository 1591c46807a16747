// Refusing kernels that take a decoded struct from the host.
#pragma once

#include "program_info.hpp"
#include "source_scan.hpp"

namespace clmarshal::detail {

/// The device lays a decoded struct out in its own way, so one that comes from the host would be garbage.
inline void refuse_decoded_arguments(const cl::Program& program, const std::vector<Layout>& layouts,
                                     std::string_view source) {
    std::map<std::string, std::string> decoded;  // a type's name in source, and the layout that it comes from
    for (const Layout& layout : layouts) {
        const Layout named = with_device_names(layout, Language::opencl);
        if (!layout.bare) decoded.insert({named.name, layout.name});
        for (const Member& member : members(named)) {
            if (member.field().record)
                decoded.insert({member.field().record->name, member.field().record->name});
        }
    }
    add_aliases(source, decoded);
    for (const std::string& name : kernel_names(program())) {
        const cl::Kernel kernel = make_kernel(program, name.c_str());
        for (cl_uint k = 0, count = query<cl_uint>(clGetKernelInfo, kernel(), cl_uint{CL_KERNEL_NUM_ARGS});
             k < count; ++k) {
            const std::optional<Parameter> parameter = parameter_of(kernel(), k);
            if (!parameter || parameter->space == CL_KERNEL_ARG_ADDRESS_LOCAL ||
                !decoded.contains(parameter->type))
                continue;
            const std::string& type = decoded.at(parameter->type);
            const bool listed = std::any_of(layouts.begin(), layouts.end(),
                                            [&](const Layout& layout) { return layout.name == type; });
            fail(
                "Kernel $0 takes `$1` as $2$3, which the device lays out in its own way and not as the host "
                "does. Declare it $4_packed$3 and read it with $4_$5()$6.",
                name, parameter->name, parameter->type, parameter->pointer ? "*" : "", type,
                parameter->pointer ? "load" : "unpack",
                listed ? "" : text(", and add $0 to the types that you build with", type));
        }
    }
}

}  // namespace clmarshal::detail
