// The default scene of a document, as the primitives to draw and where.
#pragma once

#include <map>
#include <set>

#include "accessor.hpp"

namespace clmarshal::gltf {

/// Column-major, in double precision until a draw needs it.
using Matrix = std::array<double, 16>;

/// Binary STL counts in 32 bits.
inline constexpr std::size_t max_triangles = UINT32_MAX;
/// Primitives times instances. Each is a kernel launch.
inline constexpr std::size_t max_draws = std::size_t{1} << 22U;

struct Primitive {
    std::string name;  ///< "meshes[0].primitives[1]"
    int positions = -1;
    int indices = -1;  ///< -1: none
    int mode = TINYGLTF_MODE_TRIANGLES;
    int material = -1;
    std::size_t triangles = 0;
};

struct Instance {
    int mesh = 0;
    Matrix world{};
};

struct Scene {
    std::map<std::pair<int, Use>, Accessor> accessors;  ///< those that the primitives use
    std::map<int, std::vector<Primitive>> meshes;       ///< only primitives that have triangles
    std::vector<Instance> instances;                    ///< depth first, in file order
    std::size_t triangles = 0;
    std::set<std::string> notes;  ///< what the file has that capture leaves out
};

Scene read_scene(const Document& document);

}  // namespace clmarshal::gltf
