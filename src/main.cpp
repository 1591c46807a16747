#include <CLI/CLI.hpp>
#include <iostream>

#include "commands.hpp"

namespace {

using namespace clmarshal::cli;

constexpr int refused = 1;
constexpr int wrong_usage = 2;

int run(int argc, char** argv) {
    CLI::App app("Gets structs between host and GPU.", "clmarshal");
    app.set_version_flag("--version", CLMARSHAL_VERSION);
    app.require_subcommand(1);
    int status = 0;
    const std::string device_help = "Part of a device or platform name (default: $CLMARSHAL_DEVICE)";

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
    CLI::App* gen = app.add_subcommand("gen", "Write accessors for layout JSON");
    gen->add_option("layouts", generated.layouts, "Layout JSON files")->required();
    gen->add_option("--lang", generated.language, "Language")
        ->check(CLI::IsMember({"opencl", "glsl"}))
        ->capture_default_str();
    CLI::Option* output = gen->add_option("-o,--output", generated.output, "Default: standard output");
    gen->add_flag("--check", generated.check, "Write nothing; exit 1 if the output is stale")->needs(output);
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
    explain->add_option("file", explained.input, "Layout JSON, .gltf or .glb")->required();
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
