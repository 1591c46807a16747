// Compiling generated and user source under the user's build options.
#pragma once

#include "../../targets/opencl/source.hpp"
#include "../../targets/opencl/text.hpp"
#include "../device/device.hpp"

namespace clmarshal::detail {

/// The macros that `options` defines with -D, except our own switches.
inline std::set<std::string> option_macros(std::string_view options) {
    std::set<std::string> macros;
    for (std::size_t at = options.find("-D"); at != std::string_view::npos; at = options.find("-D", at + 2)) {
        if (at != 0 && options[at - 1] != ' ') continue;
        const std::string_view rest =
            options.substr(std::min(options.find_first_not_of(' ', at + 2), options.size()));
        const std::string name(rest.begin(), std::find_if_not(rest.begin(), rest.end(), is_name_character));
        if (!name.empty() && !is_digit(name.front()) && !name.starts_with("CLMARSHAL_")) macros.insert(name);
    }
    return macros;
}

/// Starts each change between our text and the user's.
inline constexpr std::string_view line_directive = "#line 1 \"";

/// A program's text: our parts out of reach of the user's macros, and theirs with their own line numbers.
class ProgramText {
public:
    /// Text that stands alone.
    explicit ProgramText(std::string_view options) : macros_(option_macros(options)) {}

    /// Text that will have accessors, set up for a device. Two tiles must fit in its local memory.
    ProgramText(const DeviceTraits& traits, std::string_view options) : ProgramText(options) {
        source_ = text(
            "#define CLMARSHAL_NO_STAMPS\n#ifndef CLMARSHAL_STAGED\n#define CLMARSHAL_STAGED $0\n#endif\n"
            "#pragma clang diagnostic error \"-Wincompatible-pointer-types\"\n",
            prefers_staging(traits));
        if (traits.local_memory < 32768)
            source_ += text("#ifndef CLMARSHAL_TILE_BYTES\n#define CLMARSHAL_TILE_BYTES $0\n#endif\n",
                            traits.local_memory * 2 / 5);
    }

    ProgramText& ours(const std::string& source) {
        source_ += hide_macros(macros_, source);
        return *this;
    }

    /// Our own device code, with the helpers that it needs.
    ProgramText& kernels(std::string_view source) { return ours(support_.before(source)); }

    /// `label` is the file name that the build log shows.
    ProgramText& theirs(std::string_view label, std::string_view source) {
        if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);  // allowed only at a file's start
        source_ += text("$0$1\"\n$2\n\n$0clmarshal\"\n", line_directive, label, source);
        return *this;
    }

    const std::string& source() const { return source_; }

private:
    std::set<std::string> macros_;
    Support support_;
    std::string source_;
};

/// NVIDIA's compiler and Oclgrind ignore #line, and log "<kernel>:558:". So #line is applied here.
inline std::string with_own_line_numbers(std::string log, std::string_view source) {
    const std::string_view mark = log.find("<kernel>:") != std::string::npos ? "<kernel>:" : "input.cl:";
    for (std::size_t at = log.find(mark); at != std::string::npos; at = log.find(mark, at + 1)) {
        const std::size_t logged = std::strtoul(&log[at + mark.size()], nullptr, 10);
        std::string place;
        std::string_view rest = source;
        for (std::size_t line = 1; line < logged && !rest.empty(); ++line) {
            const std::string_view content = rest.substr(0, rest.find('\n'));
            if (content.starts_with(line_directive))
                place =
                    text("$0:$1",
                         content.substr(line_directive.size(), content.rfind('"') - line_directive.size()),
                         logged - line);
            rest.remove_prefix(std::min(content.size() + 1, rest.size()));
        }
        if (!place.empty()) log.replace(at, mark.size() + std::to_string(logged).size(), place);
    }
    return log;
}

struct Compiled {
    cl::Program program;
    bool built = false;
    std::string log;  ///< only when not built
};

/// Builds for `devices`. A fault in the source is the caller's to report; anything else throws.
inline Compiled finish_build(cl::Program program, const std::vector<cl_device_id>& devices,
                             std::string options) {
    if (has_quirk(Quirk::breaks_own_optimised_code,
                  platform_name(device_value<cl_platform_id>(devices.front(), CL_DEVICE_PLATFORM))))
        options += " -cl-opt-disable";
    const cl_int status = clBuildProgram(program(), static_cast<cl_uint>(devices.size()), devices.data(),
                                         options.c_str(), nullptr, nullptr);
    Compiled compiled{std::move(program), status == CL_SUCCESS, {}};
    if (compiled.built) return compiled;
    if (status != CL_BUILD_PROGRAM_FAILURE)
        check(status, text("Building with the options $0", quote(options)));
    for (cl_device_id device : devices) {
        compiled.log +=
            query_text(clGetProgramBuildInfo, compiled.program(), device, cl_uint{CL_PROGRAM_BUILD_LOG});
    }
    return compiled;
}

inline Compiled try_compile(cl_context context, const std::vector<cl_device_id>& devices,
                            const std::string& source, const std::string& options) {
    const char* letters = source.c_str();
    const std::size_t length = source.size();
    cl_int status = CL_SUCCESS;
    cl::Program program(clCreateProgramWithSource(context, 1, &letters, &length, &status));
    check(status, "Creating a program");
    Compiled compiled = finish_build(std::move(program), devices, options);
    if (!compiled.built) compiled.log = with_own_line_numbers(std::move(compiled.log), source);
    return compiled;
}

inline cl::Program compile(cl_context context, const std::string& source, const std::string& options) {
    Compiled compiled = try_compile(context, devices_of(context), source, options);
    if (!compiled.built) fail("The OpenCL source does not compile:\n$0", compiled.log);
    return std::move(compiled.program);
}

}  // namespace clmarshal::detail
