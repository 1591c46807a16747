// The default scene of a document, as the primitives to draw and where.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "accessor.hpp"
#include "transform.hpp"

namespace clmarshal::gltf {

/// Binary STL counts in 32 bits.
inline constexpr std::size_t max_triangles = UINT32_MAX;
/// Primitives times instances. Each is a kernel launch.
inline constexpr std::size_t max_draws = std::size_t{1} << 22U;
/// Accessors that cannot be read in place are built in memory: as many bytes as the buffers have, and these.
inline constexpr std::size_t max_extra_bytes = std::size_t{256} << 20U;

/// In glTF's numbering.
enum class Mode : std::uint8_t { triangles = 4, strip, fan };

struct Primitive {
    std::string name;  ///< "meshes[0].primitives[1]"
    std::size_t positions = 0;
    std::optional<std::size_t> indices;
    Mode mode = Mode::triangles;
    std::uint32_t material = 0;  ///< all ones for none
    std::size_t triangles = 0;
};

/// A node that has a mesh.
struct Placement {
    std::size_t mesh = 0;
    Matrix world{};
    std::size_t instances = 1;
    /// From EXT_mesh_gpu_instancing: a part of each instance's pose, and the accessor that holds it.
    std::vector<std::pair<std::array<double, 4> Pose::*, std::size_t>> pose_parts;
};

struct Scene {
    std::map<std::pair<std::size_t, Use>, Accessor> accessors;  ///< those that are drawn from
    std::map<std::size_t, std::vector<Primitive>> meshes;       ///< only primitives that have triangles
    std::vector<Placement> placements;                          ///< depth first, in file order
    std::size_t triangles = 0;
    std::set<std::string> notes;  ///< what the file has that capture leaves out
};

Scene read_scene(const Document& document);

/// Calls `draw` for each primitive of each instance, in file order, with its world matrix.
void for_each_draw(const Document& document, const Scene& scene,
                   const std::function<void(const Primitive&, const Matrix&)>& draw);

}  // namespace clmarshal::gltf
