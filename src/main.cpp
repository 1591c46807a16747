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
    CLI::App* selftest = app.add_subcommand("selftest", "Check every format, or your layouts, on every device");
    selftest->add_option("--layout", test.layouts, "Layout JSON to check in place of the formats");
    selftest->add_option("--device", test.device, device_help);
    selftest->add_option("--options", test.build_options, "OpenCL build options, as --options=-cl-fast-relaxed-math");
    selftest->add_flag("--json", test.json, "Print JSON");
    selftest->callback([&] { status = run_selftest(test); });

    CaptureOptions scene;
    CLI::App* capture = app.add_subcommand("capture", "Capture the world-space triangles of a glTF scene");
    capture->add_option("mesh", scene.mesh, "A .gltf or .glb file")->required();
    capture->add_option("-o,--output", scene.output, "Write binary STL, in file order");
    capture->add_option("--device", scene.device, device_help);
    capture->add_flag("--json", scene.json, "Print JSON: triangles, min, max, area, notes");
    capture->callback([&] { status = run_capture(scene); });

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
