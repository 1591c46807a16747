// Putting questions about a built program to its device's compiler, and remembering the answers.
#pragma once

#include "../measure/measure_struct.hpp"
#include "../program/answer_cache.hpp"
#include "../program/included_files.hpp"
#include "../program/program_info.hpp"

namespace clmarshal::detail {

inline constexpr const char* keep_included_files =
    "Until each kernel's arguments have been set once, keep included files as they were, and stay in the "
    "folder that a relative path starts from.";

class ProgramSource {
public:
    explicit ProgramSource(cl_kernel kernel)
        : context_(query<cl_context>(clGetKernelInfo, kernel, cl_uint{CL_KERNEL_CONTEXT})) {
        auto* program = query<cl_program>(clGetKernelInfo, kernel, cl_uint{CL_KERNEL_PROGRAM});
        std::size_t size = 0;
        // Intel's runtime disowns a program that only its kernels still hold.
        if (clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, 0, nullptr, &size) != CL_SUCCESS) return;
        for (cl_device_id device :
             query_list<cl_device_id>(clGetProgramInfo, program, cl_uint{CL_PROGRAM_DEVICES})) {
            if (query<cl_build_status>(clGetProgramBuildInfo, program, device,
                                       cl_uint{CL_PROGRAM_BUILD_STATUS}) == CL_BUILD_SUCCESS)
                devices_.push_back(device);
        }
        stamps_ = Stamps(program);
        program_ = cl::Program(program, true);
    }

    cl_context context() const { return context_; }
    const Stamps& stamps() const { return stamps_; }
    /// Those that the program was built for.
    const std::vector<cl_device_id>& devices() const { return devices_; }

    /// The answer that `ask` gives, or gave for this program before. A program that was linked or loaded from
    /// a binary has no source, and so only the answers that were given while it had.
    std::optional<std::string> answer(cl_device_id device, const std::string& question,
                                      const Ask& ask) const {
        const auto ask_now = [&]() -> std::optional<std::string> {
            const std::string code = source();
            if (code.empty()) return std::nullopt;
            require_same_includes(code, options(device));
            return ask({context_, device, code, "", options(device)});
        };
        const std::optional<std::string> program = identity(device);
        return program
                   ? remembered(text("$0$1\n$2", driver_identity(device_traits(device)), *program, question),
                                ask_now)
                   : ask_now();
    }

    Asker asker(cl_device_id device) const {
        return [this, device](const std::string& question, const Ask& ask) {
            return answer(device, question, ask);
        };
    }

private:
    std::string source() const {
        std::size_t size = 0;
        if (clGetProgramInfo(program_(), CL_PROGRAM_SOURCE, 0, nullptr, &size) != CL_SUCCESS) return {};
        return query_text(clGetProgramInfo, program_(), cl_uint{CL_PROGRAM_SOURCE});
    }

    /// PoCL gives some options back as it has passed them to Clang, and would refuse those. None moves a
    /// member.
    std::string options(cl_device_id device) const {
        const std::string given =
            query_text(clGetProgramBuildInfo, program_(), device, cl_uint{CL_PROGRAM_BUILD_OPTIONS});
        std::vector<std::string> words = split(given, ' ');
        std::erase_if(words, [](const std::string& word) {
            return is_listed("-debug-info-kind -dwarf-version -debugger-tuning -fdenormal-fp-math",
                             word.substr(0, word.find('=')));
        });
        return join(words, " ");
    }

    /// All that the compiler's answers depend on, if that can be known.
    std::optional<std::string> identity(cl_device_id device) const {
        if (std::optional<std::string> hashes = stamps_.program_hashes()) return hashes;
        const std::string code = source();
        const IncludedFiles included(code, options(device));
        if (code.empty() || !included.complete()) return std::nullopt;
        return text("$0\n$1\n$2", code, options(device), included.contents());
    }

    void require_same_includes(const std::string& code, const std::string& build_options) const {
        const std::optional<std::string> hashes = stamps_.program_hashes();
        if (!hashes || hashes->ends_with(hex(hash(IncludedFiles(code, build_options).contents()), 16)))
            return;
        fail(
            "A file that the program includes has changed or gone since it was built, so its kernels' types "
            "cannot be checked. $0",
            keep_included_files);
    }

    cl_context context_;
    cl::Program program_;
    std::vector<cl_device_id> devices_;
    Stamps stamps_;
};

/// The kernel's parameters, or none if no compiler tells. If its program was built without asking for them,
/// its source is built once more.
inline std::vector<Parameter> parameters_of(cl_kernel kernel, const ProgramSource& program) {
    std::vector<Parameter> parameters = reported_parameters(kernel);
    if (!parameters.empty() || parameter_count(kernel) == 0 || program.devices().empty()) return parameters;
    const std::optional<std::string> answer = program.answer(
        program.devices().front(), "parameters", [](const HandWritten& own) -> std::optional<std::string> {
            std::string lines;
            if (own.options.find("-cl-kernel-arg-info") != std::string::npos) return lines;
            const Compiled again = try_compile(own.context, {own.device}, std::string(own.source),
                                               own.options + " -w -cl-kernel-arg-info");
            // NVIDIA's compiler can fail on that option alone.
            if (!again.built &&
                !try_compile(own.context, {own.device}, std::string(own.source), own.options).built) {
                fail(
                    "The program's source no longer compiles, so its kernels' types cannot be checked. "
                    "$0\n$1",
                    keep_included_files, again.log);
            }
            for (const std::string& name :
                 again.built ? kernel_names(again.program()) : std::vector<std::string>()) {
                for (const Parameter& parameter :
                     reported_parameters(make_kernel(again.program, name.c_str())()))
                    lines += text("$0;$1;$2;$3\n", name, parameter.name, parameter.type, parameter.space);
            }
            return lines;
        });
    const std::string name = kernel_name(kernel);
    for (const std::string& line : split(answer.value_or(""), '\n')) {
        const std::vector<std::string> parts = split(line, ';');
        if (parts.size() == 4 && parts[0] == name)
            parameters.push_back(
                {parts[1], parts[2], static_cast<cl_uint>(std::strtoul(parts[3].c_str(), nullptr, 10))});
    }
    return parameters.size() == parameter_count(kernel) ? parameters : std::vector<Parameter>();
}

/// Whether the program's work-items can tell how a launch is cut into parts: by the size of the whole, or by
/// their group's place in it. The preprocessor counts each use of a name that tells.
inline bool sees_whole_launch(const ProgramSource& program, cl_device_id device) {
    if (program.devices().empty()) return true;
    std::string counting = "#define CM_DROP(x)\n#define CM_EXPAND_AND_DROP(x) CM_DROP(x)\n";
    for (const char* name : {"get_global_size", "get_num_groups", "get_group_id", "get_global_offset",
                             "get_global_linear_id", "get_enqueued_local_size", "asm", "__asm", "__asm__"})
        counting += text("#undef $0\n#define $0 CM_EXPAND_AND_DROP(__COUNTER__) $0\n", name);
    const std::string verdict = text("#if __COUNTER__ == 0\n$0\n#else\n$1\n#endif\n",
                                     stamp_kernel("cm_blind"), stamp_kernel("cm_sees"));
    const auto ask = [&](const HandWritten& own) -> std::optional<std::string> {
        const Compiled compiled = own.compile_with(verdict, counting);
        return compiled.built && is_listed(join(kernel_names(compiled.program()), " "), "cm_blind") ? "no"
                                                                                                    : "yes";
    };
    return program.answer(device, counting, ask) != "no";
}

}  // namespace clmarshal::detail
