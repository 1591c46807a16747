#include <CLI/CLI.hpp>
#include <iostream>

#include "commands.hpp"

namespace {

using namespace clmarshal::cli;

constexpr int refused = 1;
constexpr int wrong_usage = 2;

/// Each use takes one value, so that a file may follow.
CLI::Option* add_list(CLI::App* command, const std::string& name, std::vector<std::string>& values,
                      const std::string& help, const std::string& value_name) {
    return command->add_option(name, values, help)->allow_extra_args(false)->type_name(value_name);
}

/// The value must have these signs in this order, each between other text.
CLI::Validator with_signs(const std::string& signs) {
    return {[signs](const std::string& value) {
                std::size_t at = 0;
                for (const char sign : signs) at = at < value.size() ? value.find(sign, at + 1) : at;
                return at < value.size() && at + 1 < value.size()
                           ? ""
                           : "the value is not of the form that --help shows";
            },
            ""};
}

void add_source_options(CLI::App* command, SourceOptions& options) {
    add_list(command, "-I", options.include_folders, "Add an include folder", "DIR")->group("Sources");
    add_list(command, "-D", options.macros, "Define a macro", "MACRO")->group("Sources");
    command
        ->add_option("--target", options.target,
                     "The host's platform, such as aarch64-linux-gnu (default: this one)")
        ->group("Sources");
    add_list(command, "--host-flag", options.host_flags,
             "For Clang on C and C++, as --host-flag=-fshort-enums", "FLAG")
        ->group("Sources");
    add_list(command, "--device-flag", options.device_flags, "For the compilers of OpenCL C", "FLAG")
        ->group("Sources");
}

void add_selection(CLI::App* command, Selection& selection) {
    add_list(command, "--type", selection.types,
             "A struct, typedef or block (default: the file's own structs)", "NAME");
    add_list(command, "--format", selection.formats, "Read a member in another format", "TYPE.MEMBER=FORMAT")
        ->check(with_signs(".="));
    add_source_options(command, selection.sources);
}

int run(int argc, char** argv) {
    CLI::App app("Gets structs between host and GPU.", "clmarshal");
    app.set_version_flag("--version", CLMARSHAL_VERSION);
    app.require_subcommand(1);
    int status = 0;
    const std::string device_help = "Part of a device or platform name (default: $CLMARSHAL_DEVICE)";

    CheckOptions checked;
    CLI::App* check =
        app.add_subcommand("check", "Compare the host's structs with those of kernels and shaders");
    check->add_option("host", checked.host, "A C or C++ file, or layout JSON")->required();
    check->add_option("devices", checked.devices, "OpenCL C or SPIR-V files")->required();
    add_list(check, "--pair", checked.pairs, "Compare only such pairs (default: those of one name)",
             "HOST_TYPE=DEVICE_TYPE")
        ->check(with_signs("="));
    add_list(check, "--skip", checked.skipped, "A name that the two sides share by chance", "NAME");
    check->add_option(
        "--device", checked.device,
        "The OpenCL device that must confirm the layouts, or none (default: any that is there)");
    check->add_flag("--json", checked.json, "Print JSON");
    check
        ->add_option("--depfile", checked.sources.depfile,
                     "With it, a Make rule that names the files that were read")
        ->group("Builds")
        ->needs(check->add_option("--stamp", checked.stamp, "A file to write if all agree")->group("Builds"));
    add_source_options(check, checked.sources);
    check->callback([&] { status = run_check(checked); });

    bool devices_json = false;
    CLI::App* devices = app.add_subcommand("devices", "List the OpenCL devices and their traits");
    devices->add_flag("--json", devices_json, "Print JSON");
    devices->callback([&] { status = run_devices(devices_json); });

    SelftestOptions test;
    CLI::App* selftest =
        app.add_subcommand("selftest", "Check every format, or your layouts, on every device");
    selftest->add_option("--layout", test.layouts, "Layout JSON to check in place of the formats");
    selftest->add_option("--device", test.device, device_help)->envname("CLMARSHAL_DEVICE");
    selftest->add_option("--options", test.build_options,
                         "OpenCL build options, as --options=-cl-fast-relaxed-math");
    selftest->add_flag("--json", test.json, "Print JSON");
    selftest->callback([&] { status = run_selftest(test); });

    CaptureOptions scene;
    CLI::App* capture = app.add_subcommand("capture", "Capture the world-space triangles of a glTF scene");
    capture->add_option("mesh", scene.mesh, "A .gltf or .glb file")->required();
    CLI::Option* stl = capture->add_option("-o,--output", scene.output, "Write binary STL, in file order");
    capture
        ->add_option("--origin", scene.origin, "The point that becomes the STL's origin, as --origin=X,Y,Z")
        ->delimiter(',')
        ->check(CLI::Range(-1e300, 1e300).description(""))
        ->needs(stl);
    capture
        ->add_flag("--allow-rounding", scene.allow_rounding, "Write STL even where its floats lose the shape")
        ->needs(stl);
    capture->add_option("--device", scene.device, device_help);
    capture->add_flag("--json", scene.json, "Print JSON: triangles, min, max, area, notes");
    capture->callback([&] { status = run_capture(scene); });

    GenOptions generated;
    CLI::App* gen = app.add_subcommand("gen", "Write accessors, or layout JSON, for structs");
    gen->add_option("files", generated.files, "C or C++ headers, OpenCL C, SPIR-V or layout JSON")
        ->required();
    add_selection(gen, generated.selection);
    gen->add_option("--lang", generated.language, "Language")
        ->check(CLI::IsMember({"opencl", "glsl", "json"}))
        ->capture_default_str();
    CLI::Option* output = gen->add_option("-o,--output", generated.output, "Default: standard output");
    gen->add_flag("--check", generated.check, "Write nothing; exit 1 if the output is stale")->needs(output);
    gen->add_option("--depfile", generated.selection.sources.depfile,
                    "Write a Make rule that names the files that were read")
        ->needs(output);
    gen->add_option("--support", generated.support,
                    "Put the shared helpers in this file, which the output includes")
        ->needs(output)
        ->group("OpenCL");
    gen->add_option("--buffer", generated.buffers, "A name for each layout's buffer (default: the layout's)")
        ->allow_extra_args(false)
        ->group("GLSL");
    gen->add_option("--binding", generated.glsl.binding, "Of the first buffer; the others follow")
        ->group("GLSL");
    gen->add_option("--set", generated.glsl.set, "Vulkan descriptor set")->group("GLSL");
    gen->add_flag("--read-only", generated.glsl.read_only)->group("GLSL");
    gen->callback([&] { status = run_gen(generated); });

    ExplainOptions explained;
    CLI::App* explain =
        app.add_subcommand("explain", "Show a byte map of a layout, or of a glTF file's vertices");
    explain
        ->add_option("file", explained.input,
                     "A C or C++ header, OpenCL C, SPIR-V, layout JSON, .gltf or .glb")
        ->required();
    add_selection(explain, explained.selection);
    explain->add_option("--svg", explained.svg, "Also draw it");
    explain->callback([&] { status = run_explain(explained); });

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : wrong_usage;
    }
    if (!std::cout.flush()) throw clmarshal::Error("Cannot write to standard output.");
    return status;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        return run(argc, argv);
    } catch (const std::bad_alloc&) {
        std::cerr << "clmarshal: out of memory.\n";
    } catch (const std::exception& error) {
        std::cerr << "clmarshal: " << error.what() << '\n';
    }
    return refused;
}
