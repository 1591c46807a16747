// The default scene of a document in its default pose, as the primitives to draw and where.
#pragma once

#include <functional>

#include "skin.hpp"

namespace clmarshal::gltf {

/// Binary STL counts in 32 bits.
inline constexpr std::size_t max_triangles = UINT32_MAX;
/// Primitives times instances.
inline constexpr std::size_t max_draws = std::size_t{1} << 22U;
/// Over all draws: the vertices times the morph targets and influence sets that move them, and the joints.
inline constexpr std::size_t max_posing_steps = std::size_t{1} << 32U;

/// A visible node that has a mesh.
struct Placement {
    const Mesh* mesh = nullptr;
    Matrix world{};
    const Skin* skin = nullptr;
    std::optional<MorphWeights> own_weights{};
    std::size_t instances = 1;
    /// From EXT_mesh_gpu_instancing: a part of each instance's pose, and the accessor that holds it.
    std::vector<std::pair<std::array<double, 4> Pose::*, const Accessor*>> pose_parts{};

    const MorphWeights& weights() const { return own_weights ? *own_weights : mesh->weights; }
};

class Scene {
public:
    /// Reads and checks the scene, and decodes what it needs. The document must outlive it.
    explicit Scene(Document& document);
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;

    std::size_t triangles() const { return triangles_; }
    const Notes& notes() const { return notes_; }
    const Buffers& buffers() const { return document_.buffers(); }
    const std::deque<Accessor>& accessors() const { return meshes_.accessors(); }

    /// Calls `draw` for each primitive of each instance, in file order. The matrix takes its vertices to the
    /// world once they are morphed and skinned.
    void for_each_draw(
        const std::function<void(const Placement&, const Primitive&, const Matrix&)>& draw) const;

private:
    void read_nodes(const JsonObject& scene);
    void place(const JsonObject& node, const Matrix& world);
    void read_instances(const JsonObject& attributes, Placement& placement);
    void count_work(const JsonObject& node, const Placement& placement);

    const Document& document_;
    Meshes meshes_;
    Skins skins_;
    Matrix centre_ = identity;          ///< CESIUM_RTC's translation
    std::deque<Placement> placements_;  ///< depth first, in file order
    std::size_t triangles_ = 0;
    std::size_t draws_ = 0;
    std::size_t posing_steps_ = 0;
    Notes notes_;
};

}  // namespace clmarshal::gltf
