#include <unistd.h>

#include <cmath>
#include <iomanip>
#include <iostream>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "scene_capture.hpp"

namespace clmarshal::cli {
namespace {

/// Measures triangles, and writes them as binary STL if there is a path.
class TriangleSink {
public:
    TriangleSink(const std::filesystem::path& path, std::size_t triangles) {
        if (path.empty()) return;
        constexpr std::string_view title = "clmarshal capture";  // "solid" would announce the text format
        std::array<std::byte, 84> header{};
        const auto count = static_cast<std::uint32_t>(triangles);
        std::memcpy(header.data(), title.data(), title.size());
        std::memcpy(&header[80], &count, sizeof(count));
        stl_.emplace(path, header.size() + triangles * facet_bytes);
        stl_->write(header);
    }

    void add(std::span<const Triangle> triangles) {
        if (stl_) facets_.resize(triangles.size() * facet_bytes);
        std::array<float, 3> low = low_;  // locals, so that stores to the facets cannot alias them
        std::array<float, 3> high = high_;
        double twice_area = 0;
        std::byte* facet = facets_.data();
        for (const Triangle& t : triangles) {
            const auto p = std::bit_cast<std::array<float, 10>>(t);
            std::array<double, 3> u{};
            std::array<double, 3> v{};
            for (std::size_t c = 0; c < 3; ++c) {
                low[c] = std::min(low[c], std::min(p[c], std::min(p[3 + c], p[6 + c])));
                high[c] = std::max(high[c], std::max(p[c], std::max(p[3 + c], p[6 + c])));
                u[c] = double{p[3 + c]} - double{p[c]};
                v[c] = double{p[6 + c]} - double{p[c]};
            }
            const std::array<double, 3> cross{u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2],
                                              u[0] * v[1] - u[1] * v[0]};
            const double length = std::sqrt(cross[0] * cross[0] + cross[1] * cross[1] + cross[2] * cross[2]);
            twice_area += length;
            if (facet == nullptr) continue;
            const double scale = length > 0 ? 1 / length : 0;
            for (std::size_t c = 0; c < 3; ++c) {
                const auto normal = static_cast<float>(cross[c] * scale);
                std::memcpy(facet + sizeof(float) * c, &normal, sizeof(float));
            }
            std::memcpy(facet + sizeof(vec3), &t, 3 * sizeof(vec3));  // the attribute word after it stays 0
            facet += facet_bytes;
        }
        low_ = low;
        high_ = high;
        area_ += twice_area / 2;
        count_ += triangles.size();
        if (stl_) stl_->write(facets_);
    }

    std::size_t count() const { return count_; }

    nlohmann::ordered_json finish() {
        if (stl_) stl_->commit();
        return {{"triangles", count_}, {"min", low_}, {"max", high_}, {"area", area_}};
    }

private:
    static constexpr std::size_t facet_bytes = 50;

    std::optional<OutputFile> stl_;
    std::vector<std::byte> facets_;
    std::size_t count_ = 0;
    std::array<float, 3> low_{HUGE_VALF, HUGE_VALF, HUGE_VALF};
    std::array<float, 3> high_{-HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
    double area_ = 0;
};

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
        std::cerr << detail::text("\r[$0] $1% of $2 triangles",
                                  detail::pad_right(std::string(width * done / total_, '#'), width),
                                  100 * done / total_, total_);
    }

private:
    std::size_t total_;
    bool on_terminal_ = isatty(STDERR_FILENO) != 0;
};

nlohmann::ordered_json capture_file(const CaptureOptions& options) {
    const MappedFile file(options.mesh);
    const gltf::Document document(file.bytes(), options.mesh.parent_path());
    const gltf::Scene scene = gltf::read_scene(document);
    require_different(options.mesh, options.output);
    for (const std::filesystem::path& buffer : document.buffer_files())
        require_different(buffer, options.output);
    for (const std::string& note : scene.notes) std::cerr << "clmarshal: note: " << note << '\n';

    TriangleSink sink(options.output, scene.triangles);
    const ProgressBar progress(scene.triangles);
    capture_scene(options.device.empty() ? default_device() : find_device(options.device), document, scene,
                  [&](std::span<const Triangle> batch) {
                      sink.add(batch);
                      progress.show(sink.count());
                  });
    nlohmann::ordered_json result = sink.finish();
    result["notes"] = scene.notes;
    return result;
}

}  // namespace

int run_capture(const CaptureOptions& options) {
    std::ostream& report = is_standard_output(options.output) ? std::cerr : std::cout;
    const nlohmann::ordered_json result = in_file(options.mesh, [&] { return capture_file(options); });
    if (options.json) {
        report << result.dump() << '\n';
        return 0;
    }
    report << std::setprecision(9) << "triangles  " << result["triangles"];
    for (const char* bound : {"min", "max"}) {
        report << '\n' << detail::pad_right(bound, 10);
        for (const auto& coordinate : result[bound]) report << ' ' << coordinate.get<float>();
    }
    report << "\narea       " << result["area"].get<double>() << '\n';
    return 0;
}

}  // namespace clmarshal::cli
