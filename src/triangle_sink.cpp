#include "triangle_sink.hpp"

#include <cfloat>
#include <cmath>
#include <iomanip>
#include <sstream>

namespace clmarshal::cli {
namespace {

using gltf::Point;
using util::fail;
using util::text;

constexpr std::size_t facet_bytes = 50;

using Corners = std::array<float, 10>;

float shifted(float coordinate, double shift) { return static_cast<float>(coordinate + shift); }

/// An edge may change by this share of its length.
constexpr double edge_share = 0.01;

/// The change, in metres, that any edge of a primitive of this size may have, however short it is: slivers
/// and parts that are scaled to nothing are common, and the primitive's own floats are no finer than a share
/// of its size.
double unnoticed_change(double size) {
    return std::max(std::clamp(edge_share * size, 1e-5, 1e-3), size * 0x1p-20);
}

/// Whether rounding the shifted corners changes no edge by more than its share, or than `unnoticed`.
bool keeps_edges(std::span<const Triangle> triangles, const Point& shift, double unnoticed) {
    for (const Triangle& triangle : triangles) {
        const auto p = std::bit_cast<Corners>(triangle);
        for (std::size_t from = 0; from < 9; from += 3) {
            const std::size_t to = (from + 3) % 9;
            double length = 0;
            double change = 0;
            for (std::size_t c = 0; c < 3; ++c) {
                const double edge = double{p[to + c]} - p[from + c];
                length += std::abs(edge);
                change +=
                    std::abs(double{shifted(p[to + c], shift[c])} - shifted(p[from + c], shift[c]) - edge);
            }
            if (!(change <= std::max(edge_share * length, unnoticed))) return false;
        }
    }
    return true;
}

double distance(const Point& a, const Point& b) { return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]); }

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
    for (const Triangle& triangle : piece.triangles) {
        const auto p = std::bit_cast<Corners>(triangle);
        Point u{};
        Point v{};
        for (std::size_t c = 0; c < 3; ++c) {
            low[c] = std::min(low[c], std::min(p[c], std::min(p[3 + c], p[6 + c])));
            high[c] = std::max(high[c], std::max(p[c], std::max(p[3 + c], p[6 + c])));
            u[c] = double{p[3 + c]} - double{p[c]};
            v[c] = double{p[6 + c]} - double{p[c]};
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

    const double unnoticed =
        unnoticed_change(std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2]}));
    const double largest_change = reach > FLT_MAX ? HUGE_VAL : 3 * reach * 0x1p-23;
    if (facets != nullptr && !lost_ && largest_change > unnoticed &&
        !keeps_edges(piece.triangles, shift, unnoticed))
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
        const bool origin_helps =
            8 * distance(lost_->second, centre) < distance(lost_->second, options_.origin);
        if (!options_.allow_rounding) {
            fail("$0 Pass $1--allow-rounding to write it as it is.", cause,
                 origin_helps
                     ? text("--origin=$0 to write the scene round a local origin, or ", spell(centre))
                     : "");
        }
        notes.insert(cause);
    }
    if (stl_) stl_->commit();
}

}  // namespace clmarshal::cli
