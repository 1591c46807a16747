// Nothing promises that a driver lays a struct out as Clang does for SPIR, or defines the same macros. So one
// kernel for each file measures every paired struct on a device. Where it differs, check_struct() says what
// that means for the host.
#include <fcntl.h>
#include <unistd.h>

#include <clmarshal/clmarshal.hpp>

#include "files.hpp"
#include "pairs.hpp"

namespace clmarshal::cli {

namespace {

using util::text;

/// Numbers for the device's compiler to work out, and what Clang makes them.
struct Measurements {
    std::string statements;
    std::vector<cl_ulong> expected;

    void add(const std::string& expression, std::size_t value) {
        statements += text("cm_out[$0] = $1;\n", expected.size(), expression);
        expected.push_back(value);
    }

    void add_members(const std::string& type, const Layout& layout, const std::string& path,
                     std::size_t base) {
        for (const Field& field : layout.fields) {
            std::string member = text("((global $0*)cm_out)->$1$2", type, path, field.name);
            const std::size_t element =
                field.record ? field.record->stride : std::bit_ceil(field.format->size);
            add(text("(global char*)&$0 - (global char*)cm_out", member), base + field.offset);
            add(text("sizeof($0)", member),
                field.dimensions.empty() ? element
                                         : field.dimensions.front().count * field.dimensions.front().stride);
            std::string first = path + field.name;
            for (std::size_t d = 0; d < field.dimensions.size(); ++d) first += "[0]";
            if (field.record) add_members(type, *field.record, first + '.', base + field.offset);
        }
    }
};

std::string build_options(const Input& file, const SourceOptions& options) {
    // Some drivers take quotes as part of a word, so only a word that needs them gets them.
    const auto word = [](const std::string& plain) {
        return plain.find(' ') == std::string::npos ? plain : '"' + plain + '"';
    };
    std::string all = text("-w $0", file.flags.back());
    std::vector<std::string> folders = options.include_folders;
    folders.insert(folders.begin(), file.path.has_parent_path() ? file.path.parent_path() : ".");
    for (const std::string& folder : folders) all += " -I " + word(std::filesystem::proximate(folder));
    for (const std::string& macro : options.macros) all += " -D " + word(macro);
    for (const std::string& flag : options.device_flags) all += ' ' + word(flag);
    return all;
}

/// Some drivers print a count of errors beside their log. For one scope, that goes nowhere.
class QuietErrors {
public:
    QuietErrors() {
        const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
        dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
    QuietErrors(const QuietErrors&) = delete;
    QuietErrors& operator=(const QuietErrors&) = delete;
    ~QuietErrors() {
        dup2(saved_, STDERR_FILENO);
        close(saved_);
    }

private:
    int saved_ = dup(STDERR_FILENO);
};

class Confirmation {
public:
    Confirmation(const cl::Device& device, const SourceOptions& options)
        : device_(device), context_(device), name_(device_traits(device).name), options_(options) {}

    /// For pairs of one file. Throws if the device cannot compile it.
    void confirm(const std::vector<Pair*>& pairs) const {
        const Input& file = *pairs.front()->file;
        std::string source(MappedFile(file.path).text());
        if (source.starts_with("\xEF\xBB\xBF")) source.erase(0, 3);
        Measurements asked;
        std::vector<std::size_t> starts;
        for (const Pair* pair : pairs) {
            const Layout& layout = pair->device->block.layout;
            starts.push_back(asked.expected.size());
            asked.add(text("sizeof($0)", pair->device->spelling), layout.stride);
            if (pair->device->form == Declaration::Form::structure && !layout.bare)
                asked.add_members(pair->device->spelling, layout, "", 0);
        }
        starts.push_back(asked.expected.size());
        const std::string options = build_options(file, options_);
        std::vector<cl_ulong> measured;
        try {
            measured = measure(source, asked, options);
        } catch (const Error&) {
            // If the file compiles by itself, the device sees other members than Clang does.
            measure(source, {"", {0}}, options);
        }
        for (std::size_t k = 0; k < pairs.size(); ++k) {
            Pair& pair = *pairs[k];
            pair.confirmed_on = name_;
            if (!measured.empty() &&
                std::equal(&measured[starts[k]], measured.data() + starts[k + 1], &asked.expected[starts[k]]))
                continue;
            pair.report = check_struct(context_, device_, pair.host->block.layout, source,
                                       pair.device->spelling, options);
            for (Failure& failure : pair.report.failures) failure.device_place = pair.device->place();
        }
    }

    const std::string& name() const { return name_; }

private:
    /// The file's own kernels become inline, so that no code is made for them.
    std::vector<cl_ulong> measure(const std::string& source, const Measurements& asked,
                                  const std::string& options) const {
        const cl::Program program(context_, text("#define kernel inline kernel\n#define __kernel inline "
                                                 "__kernel\n#line 1\n$0\n\n#undef kernel\n#undef __kernel\n"
                                                 "kernel void cm_measure(global ulong* cm_out) {\n$1}\n",
                                                 source, asked.statements));
        if (program.build(device_, options.c_str()) != CL_SUCCESS)
            throw Error(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_).substr(0, 2000));
        const cl::CommandQueue queue(context_, device_);
        const Stream<cl_ulong> out(queue, asked.expected.size());
        cl::Kernel kernel(program, "cm_measure");
        kernel.setArg(0, out.buffer());
        if (queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1) != CL_SUCCESS)
            throw Error("The measuring kernel does not start.");
        return out.read(queue);
    }

    cl::Device device_;
    cl::Context context_;
    std::string name_;
    const SourceOptions& options_;
};

}  // namespace

std::vector<std::string> confirm_on_device(std::vector<Pair>& pairs, const CheckOptions& options) {
    std::map<const Input*, std::vector<Pair*>> by_file;
    for (Pair& pair : pairs) {
        if (pair.file->language == Language::opencl && pair.report.ok() &&
            pair.device->form != Declaration::Form::enumeration &&
            pair.device->block.names.back().find("::") == std::string::npos)
            by_file[pair.file].push_back(&pair);
    }
    if (by_file.empty() || options.device == "none") return {};
    // A device that was asked for must do its part. Any other is a bonus.
    const bool required = !options.device.empty();
    std::optional<Confirmation> confirmation;
    try {
        confirmation.emplace(required ? find_devices(options.device).front() : default_device(),
                             options.sources);
    } catch (const Error&) {
        if (required) throw;
        return {"No OpenCL device was found, so the layouts are those of Clang for 64-bit SPIR."};
    }
    std::vector<std::string> remarks;
    for (const auto& [file, of_file] : by_file) {
        try {
            const QuietErrors quiet;
            confirmation->confirm(of_file);
        } catch (const Error& error) {
            const std::string what =
                text("$0 does not compile on $1", file->path.string(), util::quote(confirmation->name()));
            if (required) util::fail("$0:\n$1", what, error.what());
            remarks.push_back(what +
                              ", so its layouts are those of Clang for 64-bit SPIR. --device shows why.");
        }
    }
    return remarks;
}

}  // namespace clmarshal::cli
