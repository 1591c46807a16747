// What a capture takes and gives.
#pragma once

#include "../opencl/stream.hpp"

namespace clmarshal {

struct Triangle {
    vec3 a, b, c;
    std::uint32_t material;
    bool operator==(const Triangle&) const = default;
};

/// Strips and fans give their corners in glTF's order.
enum class Topology : std::uint8_t { list, strip, fan };

/// One batch of triangles. The streams are only borrowed for the call.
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
};

/// Which fields of a vertex to read. A triangle takes the material of its first corner.
struct CaptureFields {
    std::string position = "position";
    /// Unset, it is "materialIndex" if the layout has that. Empty, Draw::material is used.
    std::optional<std::string> material{};
};

}  // namespace clmarshal
