// The subcommands. Each returns an exit status, or throws.
#pragma once

#include <clmarshal/source.hpp>
#include <clmarshal/util.hpp>
#include <filesystem>

#include "selection.hpp"

namespace clmarshal::cli {

struct CaptureOptions {
    std::filesystem::path mesh;
    std::filesystem::path output;
    std::array<double, 3> origin{};
    bool allow_rounding = false;
    std::string device;
    bool json = false;
};

struct SelftestOptions {
    std::vector<std::filesystem::path> layouts;
    std::string device;
    std::string build_options;
    bool json = false;
};

struct CheckOptions {
    std::filesystem::path host;
    std::vector<std::filesystem::path> devices;
    SourceOptions sources;
    std::vector<std::string> pairs;
    std::vector<std::string> skipped;
    std::string device;
    std::filesystem::path stamp;
    bool json = false;
};

struct GenOptions {
    std::vector<std::filesystem::path> files;
    Selection selection;
    std::filesystem::path output;
    std::filesystem::path support;
    std::string language = "opencl";
    std::vector<std::string> buffers;
    GlslOptions glsl;
    bool check = false;
};

struct ExplainOptions {
    std::filesystem::path input;
    Selection selection;
    std::filesystem::path svg;
};

int run_check(const CheckOptions& options);
int run_gen(const GenOptions& options);
int run_explain(const ExplainOptions& options);
int run_devices(bool json);
int run_selftest(const SelftestOptions& options);
int run_capture(const CaptureOptions& options);

/// Runs `work`, and puts the file's name in front of any error.
template <class Work>
auto in_file(const std::filesystem::path& path, Work work) {
    try {
        return work();
    } catch (const Error& error) {
        util::fail("$0: $1", path.string(), error.what());
    }
}

std::vector<Layout> read_layouts(const std::vector<std::filesystem::path>& paths);

}  // namespace clmarshal::cli
