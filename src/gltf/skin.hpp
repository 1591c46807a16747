// Skins, with their joints as the nodes place them.
#pragma once

#include "mesh.hpp"

namespace clmarshal::gltf {

struct Skin {
    std::string name;
    /// From a mesh's coordinates to the world's: each joint's world matrix times its inverse bind matrix.
    std::vector<Matrix> joints;
};

/// Reads each skin once, and keeps it.
class Skins {
public:
    explicit Skins(const Document& document) : document_(document) {}

    /// The skin of a node.
    const Skin& of(const JsonObject& node, Meshes& meshes);

private:
    /// A joint may be hidden, or in no scene, so it is placed by climbing to its root.
    const Matrix& world_of(std::size_t node);

    const Document& document_;
    std::map<std::size_t, Skin> skins_;
    std::vector<std::optional<std::size_t>> parents_;
    std::map<std::size_t, Matrix> worlds_;
};

/// Where the joints of the first vertex take the pivot. That is near the primitive, however far the skin's
/// other joints are.
Point skinned_pivot(const Buffers& buffers, const Primitive& primitive, const Skin& skin);

/// Says what is wrong with the first vertex that cannot be skinned, in a primitive that has one.
[[noreturn]] void blame_influences(const Buffers& buffers, const Primitive& primitive, const Skin& skin);

}  // namespace clmarshal::gltf
