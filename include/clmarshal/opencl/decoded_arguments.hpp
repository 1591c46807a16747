// Refusing kernels that take a decoded struct from the host.
#pragma once

#include "program_info.hpp"

namespace clmarshal::detail {

/// Adds to `decoded` each typedef and struct in `source` that is, or holds, one of those types.
inline void add_aliases(std::string_view source, std::map<std::string, std::string>& decoded) {
    std::vector<std::string> declared;  // names at the outer level of the current declaration
    std::string mentioned;
    bool declares_type = false;
    int depth = 0;
    for (std::size_t at = 0; at < source.size(); ++at) {
        const std::string_view rest = source.substr(at);
        if (rest.starts_with("//") || rest.starts_with('#')) {
            at = std::min(source.find('\n', at), source.size());
        } else if (rest.starts_with("/*")) {
            at = std::min(source.find("*/", at + 2), source.size()) + 1;
        } else if (is_name_character(rest[0])) {
            const std::string word(rest.begin(),
                                   std::find_if_not(rest.begin(), rest.end(), is_name_character));
            at += word.size() - 1;
            if (depth == 0 && declared.empty())
                declares_type = word == "typedef" || word == "struct" || word == "union";
            if (depth == 0) declared.push_back(word);
            if (decoded.contains(word)) mentioned = decoded.at(word);
        } else if (rest[0] == '{' || rest[0] == '(') {
            // `struct Hit trace(...)` is a function.
            if (depth == 0 && rest[0] == '(' && !declared.empty() && declared.back() != "__attribute__")
                declares_type = false;
            ++depth;
        } else if (rest[0] == '}' || rest[0] == ')') {
            --depth;
        }
        if (depth == 0 && (rest[0] == ';' || (rest[0] == '}' && !declares_type))) {
            for (const std::string& name : declared) {
                if (declares_type && !mentioned.empty() && !reserved_in_opencl(name))
                    decoded.insert({name, mentioned});
            }
            declared.clear();
            mentioned.clear();
        }
    }
}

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
            fail(
                "Kernel $0 takes `$1` as $2$3, which the device lays out in its own way and not as the host "
                "does. "
                "Declare it $4_packed$3 and read it with $4_$5().",
                name, parameter->name, parameter->type, parameter->pointer ? "*" : "",
                decoded.at(parameter->type), parameter->pointer ? "load" : "unpack");
        }
    }
}

}  // namespace clmarshal::detail
