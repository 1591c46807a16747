// What a capture takes and gives.
#pragma once

#include "../../base/geometry.hpp"
#include "../stream/stream.hpp"

namespace clmarshal {

struct Triangle {
    vec3 a, b, c;
    std::uint32_t material;
    bool operator==(const Triangle&) const = default;
};

/// A value for each vertex of a draw: one field of a stream of any layout.
struct VertexField {
    const DynamicStream* stream = nullptr;  ///< null for the draw's own vertices
    std::string name{};                     ///< not needed for a stream of bare elements
};

/// Moves each vertex by `weight` times its offset.
struct MorphTarget {
    VertexField offsets;
    float weight = 0;
};

/// Up to four of the joints that move each vertex, as indices into Draw::joints, and a weight for each.
struct Influences {
    VertexField joints{nullptr, "joints"};
    VertexField weights{nullptr, "weights"};
};

/// One batch of triangles. The streams and joints are only borrowed for the call. A position has the pivot
/// taken off, is morphed, then skinned, and last moved by `world`.
struct Draw {
    std::size_t triangles = 0;
    /// Affine. Where it mirrors, b and c swap, so that triangles keep facing outward.
    mat4 world = mat4::identity();
    /// Tight unsigned 8, 16 or 32-bit indices, as triples or singly. Without any, vertices are taken in
    /// order.
    const DynamicStream* indices = nullptr;
    const DynamicStream* vertices = nullptr;
    Topology topology = Topology::list;
    std::uint32_t material = 0;  ///< for vertices that have no material field
    std::size_t first_triangle = 0;
    /// A point near vertices that are stored far from their origin keeps their precision.
    vec3 pivot{};
    std::vector<MorphTarget> morphs{};
    /// The skin: for each joint, its affine matrix times its inverse bind matrix.
    std::span<const mat4> joints{};
    /// A vertex's weights, over all of these, are scaled to sum to 1. Left empty, a skin takes the vertices'
    /// fields `joints` and `weights`.
    std::vector<Influences> influences{};
};

/// A vertex after morphing and skinning. Any Capture takes a stream of these as a draw's vertices.
struct PosedVertex {
    vec3 position;
    std::uint32_t materialIndex;
    float weight;  ///< the sum of its weights, or 1 without a skin. Its triangles are rejected unless this is
                   ///< over 0
    float facing;  ///< under 0 where its joints mirror it
};

/// Which fields of a vertex to read. A triangle takes the material of its first corner.
struct CaptureFields {
    std::string position = "position";
    /// Unset, it is "materialIndex" if the layout has that. Empty, Draw::material is used.
    std::optional<std::string> material{};
};

}  // namespace clmarshal
