// What a built program tells about itself: its kernels' parameters, and what it was built from.
#pragma once

#include <optional>

#include "compile.hpp"

namespace clmarshal::detail {

struct Parameter {
    std::string name;
    std::string type;  ///< as declared, once macros are expanded, without the star of a pointer
    cl_kernel_arg_address_qualifier space = CL_KERNEL_ARG_ADDRESS_PRIVATE;

    bool is_pointer() const { return space != CL_KERNEL_ARG_ADDRESS_PRIVATE; }
    std::string spelling() const { return is_pointer() ? type + "*" : type; }
    /// `Hit` for `struct Hit`.
    std::string type_name() const {
        const std::string element = type.substr(0, type.find_last_not_of(' ', type.find('[') - 1) + 1);
        return element.substr(element.rfind(' ') + 1);
    }
};

inline cl_uint parameter_count(cl_kernel kernel) {
    return query<cl_uint>(clGetKernelInfo, kernel, cl_uint{CL_KERNEL_NUM_ARGS});
}

/// None unless the program was built with -cl-kernel-arg-info.
inline std::vector<Parameter> reported_parameters(cl_kernel kernel) {
    std::vector<Parameter> parameters(parameter_count(kernel));
    for (cl_uint k = 0; k < parameters.size(); ++k) {
        Parameter& parameter = parameters[k];
        std::size_t size = 0;
        for (const cl_uint key : {cl_uint{CL_KERNEL_ARG_NAME}, cl_uint{CL_KERNEL_ARG_TYPE_NAME}}) {
            if (clGetKernelArgInfo(kernel, k, key, 0, nullptr, &size) != CL_SUCCESS || size <= 1) return {};
        }
        parameter.space = query<cl_kernel_arg_address_qualifier>(clGetKernelArgInfo, kernel, k,
                                                                 cl_uint{CL_KERNEL_ARG_ADDRESS_QUALIFIER});
        parameter.name = query_text(clGetKernelArgInfo, kernel, k, cl_uint{CL_KERNEL_ARG_NAME});
        parameter.type = query_text(clGetKernelArgInfo, kernel, k, cl_uint{CL_KERNEL_ARG_TYPE_NAME});
        parameter.type.erase(parameter.type.find_last_not_of("* ") + 1);
        // A pointer to an array keeps its address space in the name.
        for (const std::string_view space : {"__global ", "__constant ", "__local "}) {
            if (const std::size_t at = parameter.type.find(space); at != std::string::npos)
                parameter.type.erase(at, space.size());
        }
    }
    return parameters;
}

inline std::vector<std::string> kernel_names(cl_program program) {
    return split(query_text(clGetProgramInfo, program, cl_uint{CL_PROGRAM_KERNEL_NAMES}), ';');
}

inline std::string kernel_name(cl_kernel kernel) {
    return query_text(clGetKernelInfo, kernel, cl_uint{CL_KERNEL_FUNCTION_NAME});
}

/// The names of the empty kernels that tell what a program was built from.
class Stamps {
public:
    Stamps() = default;
    explicit Stamps(cl_program program) : kernels_(kernel_names(program)) {}

    /// The layouts that the program has accessors for.
    std::vector<std::string> layout_names() const {
        std::vector<std::string> names;
        for (const std::string& kernel : kernels_) {
            if (kernel.starts_with(layout_stamp_prefix) &&
                kernel.size() > layout_stamp_prefix.size() + hash_digits)
                names.push_back(kernel.substr(layout_stamp_prefix.size(),
                                              kernel.size() - layout_stamp_prefix.size() - hash_digits - 1));
        }
        return names;
    }

    /// The layout_hash() that the program's accessors of this name were generated for, in hexadecimal.
    std::optional<std::string> layout_hash_of(const std::string& layout_name) const {
        return ending_of(text("$0$1_", layout_stamp_prefix, layout_name), hash_digits);
    }

    /// build() stamps a program with two hashes: of its text and options, and of the files that it includes.
    static std::string program_stamp(std::uint64_t source_hash, std::uint64_t includes_hash) {
        return text("$0$1_$2", program_prefix, hex(source_hash, hash_digits),
                    hex(includes_hash, hash_digits));
    }
    std::optional<std::string> program_hashes() const {
        return ending_of(std::string(program_prefix), 2 * hash_digits + 1);
    }

private:
    static constexpr std::size_t hash_digits = 16;
    static constexpr std::string_view program_prefix = "cm_program_";

    std::optional<std::string> ending_of(const std::string& prefix, std::size_t length) const {
        for (const std::string& kernel : kernels_) {
            if (kernel.starts_with(prefix) && kernel.size() == prefix.size() + length)
                return kernel.substr(prefix.size());
        }
        return std::nullopt;
    }

    std::vector<std::string> kernels_;
};

}  // namespace clmarshal::detail
