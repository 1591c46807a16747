// Building the user's kernels on tested accessors, and verifying programs that they built themselves.
#pragma once

#include "self_test.hpp"

namespace clmarshal {
namespace detail {

struct Parameter {
    std::string name;
    std::string type;  ///< without `struct`, qualifiers or a star
    bool pointer = false;
    bool writable = false;
    cl_kernel_arg_address_qualifier space = 0;
};

/// Nothing, unless the program was built with -cl-kernel-arg-info.
inline std::optional<Parameter> parameter_of(cl_kernel kernel, cl_uint index) {
    Parameter parameter;
    if (clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof(parameter.space),
                           &parameter.space, nullptr) != CL_SUCCESS) {
        return std::nullopt;
    }
    parameter.name = query_text(clGetKernelArgInfo, kernel, index, cl_uint{CL_KERNEL_ARG_NAME});
    std::string type = query_text(clGetKernelArgInfo, kernel, index, cl_uint{CL_KERNEL_ARG_TYPE_NAME});
    parameter.pointer = parameter.space != CL_KERNEL_ARG_ADDRESS_PRIVATE;
    const auto qualifiers = query<cl_kernel_arg_type_qualifier>(clGetKernelArgInfo, kernel, index,
                                                                cl_uint{CL_KERNEL_ARG_TYPE_QUALIFIER});
    parameter.writable =
        parameter.space == CL_KERNEL_ARG_ADDRESS_GLOBAL && (qualifiers & CL_KERNEL_ARG_TYPE_CONST) == 0;
    type.erase(type.find_last_not_of("* ") + 1);
    parameter.type = type.substr(type.rfind(' ') + 1);
    return parameter;
}

inline std::vector<std::string> kernel_names(cl_program program) {
    const std::string list = query_text(clGetProgramInfo, program, cl_uint{CL_PROGRAM_KERNEL_NAMES});
    std::vector<std::string> names;
    for (std::size_t at = 0; at < list.size(); at += names.back().size() + 1)
        names.push_back(list.substr(at, list.find(';', at) - at));
    return names;
}

/// The hash of the layout of that name that a program was built from. A generated file has it in a kernel's
/// name. build() puts it in the options, so that the program's kernels are only the user's.
inline std::optional<std::uint64_t> stamped_hash(cl_program program, const std::string& layout_name) {
    cl_device_id device =
        query_list<cl_device_id>(clGetProgramInfo, program, cl_uint{CL_PROGRAM_DEVICES}).front();
    const std::string stamps =
        text("$0;$1;", query_text(clGetProgramBuildInfo, program, device, cl_uint{CL_PROGRAM_BUILD_OPTIONS}),
             query_text(clGetProgramInfo, program, cl_uint{CL_PROGRAM_KERNEL_NAMES}));
    const std::string prefix = stamp_prefix(layout_name);
    for (std::size_t at = stamps.find(prefix); at != std::string::npos; at = stamps.find(prefix, at + 1)) {
        const char* digits = &stamps[at + prefix.size()];
        char* end = nullptr;
        const std::uint64_t value = std::strtoull(digits, &end, 16);
        if (end - digits == 16 && !is_name_character(*end)) return value;
    }
    return std::nullopt;
}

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

}  // namespace detail

/// Self-tests the layouts on each device of the context, then builds their accessors and `source` together.
inline cl::Program build(ContextRef context, const std::vector<Layout>& layouts, std::string_view source,
                         const std::string& options = {}) {
    using namespace detail;
    ProgramText text = tested_accessors(context, layouts, coverage_for(source), options);
    std::string all_options = options + " -cl-kernel-arg-info";
    for (const Layout& layout : layouts) all_options += detail::text(" -D$0", stamp_name(layout));
    cl::Program program = compile(context, text.theirs("source", source).source(), all_options);
    refuse_decoded_arguments(program, layouts, source);
    return program;
}

inline cl::Program build(ContextRef context, const Layout& layout, std::string_view source,
                         const std::string& options = {}) {
    return build(context, std::vector{layout}, source, options);
}

template <class First, class... Rest>
cl::Program build(ContextRef context, std::string_view source, const std::string& options = {}) {
    return build(context, layouts_of<First, Rest...>(), source, options);
}

/// For a program that you built from generated files: throws if they are stale or missing, or if the
/// self-test fails. Pass the options that you built with, less any that only your own source needs.
inline void verify(ProgramRef program_ref, const std::vector<Layout>& layouts,
                   const std::string& options = {}) {
    using namespace detail;
    const cl::Program program = program_ref.retain();
    for (const Layout& layout : distinct_layouts(layouts)) {
        const std::optional<std::uint64_t> built = stamped_hash(program(), layout.name);
        if (!built)
            fail(
                "$0: the program has no accessors for this layout. Include the file that clmarshal-gen "
                "writes for it.",
                layout.name);
        if (*built == layout_hash(layout)) continue;
        fail(
            "$0: the program was built from a stale generated file. Its layout hash is $1, and the host's is "
            "$2. Generate the file again.",
            layout.name, hex(*built, 16), hex(layout_hash(layout), 16));
    }
    auto* context = query<cl_context>(clGetProgramInfo, program(), cl_uint{CL_PROGRAM_CONTEXT});
    for (cl_device_id device : devices_of(context))
        remembered_self_test(context, device, layouts, Coverage::everything, options).throw_if_failed();
    refuse_decoded_arguments(program, layouts, {});
}

template <class First, class... Rest>
void verify(ProgramRef program, const std::string& options = {}) {
    verify(program, layouts_of<First, Rest...>(), options);
}

}  // namespace clmarshal
