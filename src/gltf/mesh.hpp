// Meshes, as the primitives that have triangles.
#pragma once

#include <set>

#include "accessor.hpp"
#include "transform.hpp"

namespace clmarshal::gltf {

/// What the file has that capture leaves out, as sentences.
using Notes = std::set<std::string>;

struct InfluenceSet {
    const Accessor* joints;
    const Accessor* weights;
};

struct Primitive {
    std::string name;  ///< "meshes[0].primitives[1]"
    const Accessor* positions = nullptr;
    const Accessor* indices = nullptr;
    Topology topology = Topology::list;
    std::uint32_t material = 0;  ///< all ones for none
    std::size_t triangles = 0;
    /// Zero, unless the positions are far from their origin. Taking it off them is exact.
    Point pivot{};
    std::vector<const Accessor*> targets{};  ///< null for one that moves no positions
    std::vector<InfluenceSet> influences{};  ///< only in a mesh that was read for a skin
};

/// The morph targets whose weight is not zero: their numbers, and those weights.
using MorphWeights = std::vector<std::pair<std::size_t, float>>;

struct Mesh {
    std::vector<Primitive> primitives;
    std::size_t triangles = 0;
    MorphWeights weights;

    /// The `weights` of a mesh or node, if it has any. There must be one for each target.
    std::optional<MorphWeights> weights_in(const JsonObject& owner) const;
};

/// Reads each mesh and accessor once, and keeps them.
class Meshes {
public:
    explicit Meshes(Document& document)
        : views_(document), room_(max_extra_bytes + document.buffers().stored_bytes()) {}

    /// The mesh of a node.
    const Mesh& of(const JsonObject& node, Notes& notes);

    /// The accessor whose index is `owner[key]`.
    const Accessor& accessor(const JsonObject& owner, std::string_view key, Use use);

    /// Accessors that cannot be read in place are built in memory. This throws if the used ones would take
    /// too much.
    const Accessor& use(const Accessor& accessor);

    const std::deque<Accessor>& accessors() const { return accessors_; }

private:
    friend class PrimitiveReader;

    Views views_;
    std::deque<Accessor> accessors_;
    std::map<std::pair<std::size_t, Use>, const Accessor*> described_;
    std::map<std::pair<std::size_t, bool>, Mesh> meshes_;  ///< by index, and whether for a skin
    std::set<const Accessor*> built_;
    std::size_t room_;
};

}  // namespace clmarshal::gltf
