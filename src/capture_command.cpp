#include <unistd.h>

#include <cmath>
#include <future>
#include <iomanip>
#include <iostream>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "triangle_sink.hpp"

namespace clmarshal::cli {
namespace {

/// Shows on a terminal only, and leaves no trace.
class ProgressBar {
public:
    explicit ProgressBar(std::size_t total) : total_(total) { show(0); }
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() {
        if (on_terminal_) std::cerr << "\r\033[K";
    }

    void show(std::size_t done) const {
        constexpr std::size_t width = 30;
        if (!on_terminal_) return;
        const std::size_t filled = width * done / total_;
        std::cerr << util::text("\r[$0] $1% of $2 triangles",
                                std::string(filled, '#') + std::string(width - filled, ' '),
                                100 * done / total_, total_);
    }

private:
    std::size_t total_;
    bool on_terminal_ = isatty(STDERR_FILENO) != 0;
};

cl::CommandQueue open_device(const std::string& name) {
    const cl::Device device = name.empty() ? default_device() : find_device(name);
    return {cl::Context(device), device};
}

Measures capture_file(const CaptureOptions& options, gltf::Notes& notes) {
    // A driver takes about as long to start as a large scene does to read.
    std::future<cl::CommandQueue> queue = std::async(std::launch::async, open_device, options.device);
    const MappedFile file(options.mesh);
    gltf::Document document(file.bytes(), options.mesh.parent_path());
    const gltf::Scene scene(document);
    require_different(options.mesh, options.output);
    for (const std::filesystem::path& buffer : document.buffers().files())
        require_different(buffer, options.output);
    notes = scene.notes();

    TriangleSink sink({options.output, options.origin, options.allow_rounding}, scene.triangles());
    const ProgressBar progress(scene.triangles());
    capture_scene(queue.get(), scene, [&](std::span<const Piece> batch) {
        sink.add(batch);
        progress.show(sink.measures().triangles);
    });
    sink.finish(notes);
    return sink.measures();
}

/// A float's nine, and more for a scene that is far from the origin for its size.
int digits_for(const Measures& measures) {
    double reach = 0;
    double size = 0;
    for (std::size_t c = 0; c < 3; ++c) {
        reach = std::max({reach, -measures.min[c], measures.max[c]});
        size = std::max(size, measures.max[c] - measures.min[c]);
    }
    return size > 0 ? static_cast<int>(std::clamp(9 + std::log10(reach / size), 9.0, 15.0)) : 15;
}

}  // namespace

int run_capture(const CaptureOptions& options) {
    std::ostream& report = is_standard_output(options.output) ? std::cerr : std::cout;
    gltf::Notes notes;
    const Measures result = in_file(options.mesh, [&] { return capture_file(options, notes); });
    for (const std::string& note : notes) std::cerr << "clmarshal: note: " << note << '\n';
    if (options.json) {
        report << nlohmann::ordered_json{{"triangles", result.triangles},
                                         {"min", result.min},
                                         {"max", result.max},
                                         {"area", result.area},
                                         {"notes", notes}}
               << '\n';
        return 0;
    }
    report << "triangles  " << result.triangles << std::setprecision(digits_for(result));
    for (const auto& [label, bound] : {std::pair{"min", result.min}, {"max", result.max}}) {
        report << '\n' << std::left << std::setw(10) << label;
        for (const double coordinate : bound) report << ' ' << coordinate;
    }
    report << "\narea       " << std::setprecision(9) << result.area << '\n';
    return 0;
}

}  // namespace clmarshal::cli
