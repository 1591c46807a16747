#include "triangle_sink.hpp"

#include <cfloat>
#include <cmath>
#include <iomanip>
#include <sstream>

namespace clmarshal::cli {
namespace {

using detail::fail;
using detail::text;
using gltf::Point;

constexpr std::size_t facet_bytes = 50;
/// Rounding may change a primitive's edges by this share of their length.
constexpr double most_edge_error = 0.01;

using Corners = std::array<float, 10>;

float shifted(float coordinate, double shift) { return static_cast<float>(coordinate + shift); }

/// By how much rounding changes the two edges from each first corner, summed over the axes.
double edge_error(std::span<const Triangle> triangles, const Point& shift) {
    double sum = 0;
    for (const Triangle& triangle : triangles) {
        const auto p = std::bit_cast<Corners>(triangle);
        for (std::size_t k = 3; k < 9; ++k) {
            const std::size_t c = k % 3;
            sum +=
                std::abs(double{shifted(p[k], shift[c])} - shifted(p[c], shift[c]) - (double{p[k]} - p[c]));
        }
    }
    return sum;
}

std::string spell(const Point& point) {
    std::ostringstream out;
    out << std::setprecision(15) << point[0] + 0.0 << ',' << point[1] + 0.0 << ','
        << point[2] + 0.0;  // -0 + 0 is 0
    return out.str();
}

}  // namespace

TriangleSink::TriangleSink(StlOptions options, std::size_t triangles) : options_(std::move(options)) {
    if (options_.path.empty()) return;
    // "solid" would announce the text format.
    const std::string title =
        "clmarshal capture" + (options_.origin != Point{} ? " from " + spell(options_.origin) : "");
    std::array<std::byte, 84> header{};
    const auto count = static_cast<std::uint32_t>(triangles);
    std::memcpy(header.data(), title.data(), std::min<std::size_t>(title.size(), 80));
    std::memcpy(&header[80], &count, sizeof(count));
    stl_.emplace(options_.path, header.size() + triangles * facet_bytes);
    stl_->write(header);
}

void TriangleSink::add(std::span<const Piece> batch) {
    std::size_t bytes = 0;
    for (const Piece& piece : batch) bytes += stl_ ? piece.triangles.size() * facet_bytes : 0;
    facets_.resize(std::max(facets_.size(), bytes));
    std::size_t at = 0;
    for (const Piece& piece : batch) {
        add(piece, stl_ ? &facets_[at] : nullptr);
        at += piece.triangles.size() * facet_bytes;
    }
    // The rest is still measured, for the origin that the message offers.
    if (lost_ && !options_.allow_rounding) stl_.reset();
    if (stl_) stl_->write(std::span(facets_).first(bytes));
}

void TriangleSink::add(const Piece& piece, std::byte* facets) {
    const Point shift{piece.origin[0] - options_.origin[0], piece.origin[1] - options_.origin[1],
                      piece.origin[2] - options_.origin[2]};
    std::array<float, 3> low{HUGE_VALF, HUGE_VALF, HUGE_VALF};
    std::array<float, 3> high{-HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
    double twice_area = 0;
    Point edges{};
    for (const Triangle& triangle : piece.triangles) {
        const auto p = std::bit_cast<Corners>(triangle);
        Point u{};
        Point v{};
        for (std::size_t c = 0; c < 3; ++c) {
            low[c] = std::min(low[c], std::min(p[c], std::min(p[3 + c], p[6 + c])));
            high[c] = std::max(high[c], std::max(p[c], std::max(p[3 + c], p[6 + c])));
            u[c] = double{p[3 + c]} - double{p[c]};
            v[c] = double{p[6 + c]} - double{p[c]};
            edges[c] += std::abs(u[c]) + std::abs(v[c]);
        }
        const Point cross{u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
        const double length = std::sqrt(cross[0] * cross[0] + cross[1] * cross[1] + cross[2] * cross[2]);
        twice_area += length;
        if (facets == nullptr) continue;
        const double scale = length > 0 ? 1 / length : 0;
        std::array<float, 12> facet{};
        for (std::size_t c = 0; c < 3; ++c) {
            facet[c] = static_cast<float>(cross[c] * scale);
            for (std::size_t k = c; k < 9; k += 3) facet[3 + k] = shifted(p[k], shift[c]);
        }
        std::memcpy(facets, facet.data(), sizeof(facet));  // the attribute word after it stays 0
        facets += facet_bytes;
    }
    // Any corner that is not finite shows in the area.
    if (!std::isfinite(twice_area + piece.origin[0] + piece.origin[1] + piece.origin[2])) {
        fail("$0: a position in $1 is infinite or NaN, or becomes so when it is posed and placed.",
             piece.primitive->name, piece.primitive->positions->name());
    }
    double reach = 0;
    for (std::size_t c = 0; c < 3; ++c) {
        measures_.min[c] = std::min(measures_.min[c], piece.origin[c] + low[c]);
        measures_.max[c] = std::max(measures_.max[c], piece.origin[c] + high[c]);
        reach = std::max({reach, std::abs(shift[c] + low[c]), std::abs(shift[c] + high[c])});
    }
    measures_.area += twice_area / 2;
    measures_.triangles += piece.triangles.size();

    const double allowed = most_edge_error * (edges[0] + edges[1] + edges[2]);
    const double worst_case = 6 * static_cast<double>(piece.triangles.size()) * reach * 0x1p-23;
    if (facets != nullptr && !lost_ && (worst_case > allowed || reach > FLT_MAX) &&
        !(edge_error(piece.triangles, shift) <= allowed))
        lost_.emplace(piece.primitive->name,
                      Point{piece.origin[0] + low[0], piece.origin[1] + low[1], piece.origin[2] + low[2]});
}

void TriangleSink::finish(gltf::Notes& notes) {
    if (lost_) {
        const auto rounded = [](const Point& point) {
            return Point{std::round(point[0]), std::round(point[1]), std::round(point[2])};
        };
        const std::string cause = text(
            "STL holds 32-bit floats, which are too coarse for the shape of $0 near $1, so far from the "
            "origin.",
            lost_->first, spell(rounded(lost_->second)));
        Point centre{};
        for (std::size_t c = 0; c < 3; ++c) centre[c] = measures_.min[c] / 2 + measures_.max[c] / 2;
        centre = rounded(centre);
        if (!options_.allow_rounding) {
            fail("$0 Pass $1--allow-rounding to write it as it is.", cause,
                 centre != options_.origin
                     ? text("--origin=$0 to write the scene round a local origin, or ", spell(centre))
                     : "");
        }
        notes.insert(cause);
    }
    if (stl_) stl_->commit();
}

}  // namespace clmarshal::cli
