// What a built program tells about itself: its kernels' parameters, and the layouts that it was built from.
#pragma once

#include <optional>

#include "compile.hpp"

namespace clmarshal::detail {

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

inline std::string kernel_name(cl_kernel kernel) {
    return query_text(clGetKernelInfo, kernel, cl_uint{CL_KERNEL_FUNCTION_NAME});
}

/// Null if it cannot be asked: Intel's runtime disowns a program that only its kernels still hold.
inline cl_program program_of(cl_kernel kernel) {
    auto* program = query<cl_program>(clGetKernelInfo, kernel, cl_uint{CL_KERNEL_PROGRAM});
    std::size_t size = 0;
    return clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, 0, nullptr, &size) == CL_SUCCESS ? program
                                                                                              : nullptr;
}

/// The source of the kernel's program, less what build() put in front. Empty if the driver has none.
inline std::string users_source(cl_kernel kernel) {
    cl_program program = program_of(kernel);
    const std::string source =
        program != nullptr ? query_text(clGetProgramInfo, program, cl_uint{CL_PROGRAM_SOURCE}) : "";
    const std::size_t start = source.find(line_directive);
    return start == std::string::npos ? source : source.substr(start);
}

/// Text that has a stamp for each layout that the program was built from. A generated file has it as a
/// kernel's name. build() puts it in the options, so that the program's kernels are only the user's.
inline std::string stamps_of(cl_program program) {
    cl_device_id device =
        query_list<cl_device_id>(clGetProgramInfo, program, cl_uint{CL_PROGRAM_DEVICES}).front();
    return text("$0;$1;",
                query_text(clGetProgramBuildInfo, program, device, cl_uint{CL_PROGRAM_BUILD_OPTIONS}),
                query_text(clGetProgramInfo, program, cl_uint{CL_PROGRAM_KERNEL_NAMES}));
}

inline std::optional<std::uint64_t> stamped_hash(const std::string& stamps, const std::string& layout_name) {
    const std::string prefix = stamp_prefix(layout_name);
    for (std::size_t at = stamps.find(prefix); at != std::string::npos; at = stamps.find(prefix, at + 1)) {
        const char* digits = &stamps[at + prefix.size()];
        char* end = nullptr;
        const std::uint64_t value = std::strtoull(digits, &end, 16);
        if (end - digits == 16 && !is_name_character(*end)) return value;
    }
    return std::nullopt;
}

}  // namespace clmarshal::detail
