// The parts of a probe's source that OpenCL C and GLSL share: visiting every value, and moving it as lanes.
#pragma once

#include "../print/statements.hpp"
#include "coverage.hpp"

namespace clmarshal::detail {

/// Compile time grows faster than a function does, so a longer record is tested in parts of this many
/// members.
inline constexpr std::size_t probe_part_members = 12;

/// The lanes that one value takes.
inline std::size_t lanes_of(Format format) {
    return std::size_t{format->components} * (size_of(format->scalar) == 8 ? 2 : 1);
}

/// One element of a field, inside the loops that visit them all.
struct Visited {
    std::string type;
    std::string member;     ///< `.child[cm_j0]`, to follow a whole record; empty for a bare one
    std::string arguments;  ///< `, cm_j0`, to follow the record's index
};

/// Prints a block that runs once for each element of the member.
inline void visit_elements(Writer& out, const Dialect& dialect, const Layout& named, const Member& member,
                           const std::function<void(const Visited&)>& print_body,
                           std::string_view index = "cm_j") {
    const Target target = Target::of(dialect, member);
    std::vector<std::string> indices;
    std::string loops;
    Visited visited{dialect.type(target.field), {}, {}};
    for (const Dimension& dimension : target.indices) {
        indices.push_back(text("$0$1", index, indices.size()));
        loops += text("$2for (uint $0 = 0u; $0 < $1u; ++$0)", indices.back(), dimension.count,
                      loops.empty() ? "" : " ");
        visited.arguments += ", " + indices.back();
    }
    if (!named.bare) visited.member = "." + member.path(indices);
    out.open("$0", loops);
    print_body(visited);
    out.close();
}

/// Moves cm_x, one element of `field`, to `lanes[cm_lane++]` or from there.
inline void print_lanes(Writer& out, const Dialect& dialect, const Field& field, std::string_view lanes,
                        bool outward) {
    const Format format = field.format;
    const std::size_t width = size_of(format->scalar) == 8 ? 2 : 1;
    std::size_t lane = 0;
    const auto slot = [&](std::size_t k) { return text("$0[cm_lane + $1u]", lanes, lane + k); };
    for (std::size_t column = 0; column < (dialect.is_matrix(field) ? field.dimensions.back().count : 1);
         ++column) {
        for (unsigned c = 0; c < format->components; ++c, lane += width) {
            const std::string value =
                dialect.component(format, dialect.is_matrix(field) ? text("cm_x[$0]", column) : "cm_x", c);
            if (!outward) out.line("$0 = $1;", value, dialect.from_bits(format, slot(0), slot(1)));
            for (std::size_t k = 0; outward && k < width; ++k)
                out.line("$0 = $1;", slot(k), dialect.to_bits(format, value, k == 1));
        }
    }
    out.line("cm_lane += $0u;", lane);
}

}  // namespace clmarshal::detail
