#include "skin.hpp"

#include <cmath>

namespace clmarshal::gltf {
namespace {

using util::fail;

std::vector<Matrix> inverse_bind_matrices(const Buffers& buffers, Meshes& meshes, const JsonObject& skin,
                                          std::size_t joints) {
    constexpr std::string_view key = "inverseBindMatrices";
    std::vector<Matrix> matrices(joints, identity);
    if (!skin.has(key)) return matrices;
    const Accessor& stored = meshes.accessor(skin, key, Use::attribute);
    if (stored.columns != 4) fail("$0.$1 must be a MAT4.", skin.where(), key);
    if (stored.count < joints)
        fail("$0 has $1 joints, but its $2 ($3) has only $4.", skin.where(), joints, key, stored.name(),
             stored.count);
    const std::vector<Floats> columns = read_floats(buffers, stored, joints);
    for (std::size_t j = 0; j < joints; ++j) {
        for (std::size_t c = 0; c < 4; ++c) std::ranges::copy(columns[4 * j + c], matrices[j][c].begin());
        make_affine(matrices[j], util::text("$0.$1[$2]", skin.where(), key, j));
    }
    return matrices;
}

}  // namespace

const Skin& Skins::of(const JsonObject& node, Meshes& meshes) {
    const auto [entry, added] = skins_.try_emplace(node.number("skin"));
    Skin& skin = entry->second;
    if (!added) return skin;
    const JsonObject source = document_.follow(node, "skin", "skins");
    const std::vector<std::size_t> joints = source.numbers("joints");
    if (joints.empty()) fail("$0 has no joints.", source.where());
    skin = {source.where(), inverse_bind_matrices(document_.buffers(), meshes, source, joints.size())};
    for (std::size_t j = 0; j < joints.size(); ++j) {
        document_.require("nodes", joints[j], source.where() + ".joints");
        skin.joints[j] = multiply(world_of(joints[j]), skin.joints[j]);
    }
    return skin;
}

const Matrix& Skins::world_of(std::size_t node) {
    if (parents_.empty()) {
        parents_.resize(document_.count("nodes"));
        for (std::size_t parent = 0; parent < parents_.size(); ++parent) {
            const JsonObject source = document_.element("nodes", parent, {});
            for (const std::size_t child : source.numbers("children")) {
                document_.require("nodes", child, source.where());
                if (parents_[child]) fail_second_parent(source, child);
                parents_[child] = parent;
            }
        }
    }
    std::vector<std::size_t> unplaced;
    std::optional<std::size_t> above = node;
    for (; above && !worlds_.contains(*above); above = parents_[*above]) {
        if (unplaced.size() == parents_.size()) fail("The parents of nodes[$0] form a cycle.", node);
        unplaced.push_back(*above);
    }
    Matrix world = above ? worlds_.at(*above) : identity;
    for (; !unplaced.empty(); unplaced.pop_back())
        worlds_[unplaced.back()] = world =
            multiply(world, local_matrix(document_.element("nodes", unplaced.back(), {})));
    return worlds_.at(node);
}

Point skinned_pivot(const Buffers& buffers, const Primitive& primitive, const Skin& skin) {
    Point sum{};
    double total = 0;
    for (const InfluenceSet& set : primitive.influences) {
        const std::size_t count = std::min<std::size_t>(set.joints->count, 1);
        const std::vector<Floats> joints = read_floats(buffers, *set.joints, count);
        const std::vector<Floats> weights = read_floats(buffers, *set.weights, count);
        for (std::size_t k = 0; k < 4 * count; ++k) {
            const float joint = joints[0][k];
            if (!(weights[0][k] > 0 && joint >= 0 && joint < static_cast<float>(skin.joints.size())))
                continue;
            const Point place = moved(skin.joints[static_cast<std::size_t>(joint)], primitive.pivot);
            for (std::size_t c = 0; c < 3; ++c) sum[c] += weights[0][k] * place[c];
            total += weights[0][k];
        }
    }
    return total > 0 ? Point{sum[0] / total, sum[1] / total, sum[2] / total}
                     : moved(skin.joints.front(), primitive.pivot);
}

void blame_influences(const Buffers& buffers, const Primitive& primitive, const Skin& skin) {
    const std::size_t vertices = primitive.positions->count;
    std::vector<float> sums(vertices);
    for (const InfluenceSet& set : primitive.influences) {
        const std::vector<Floats> joints = read_floats(buffers, *set.joints, vertices);
        const std::vector<Floats> weights = read_floats(buffers, *set.weights, vertices);
        for (std::size_t at = 0; at < 4 * vertices; ++at) {
            const float joint = joints[at / 4][at % 4];
            const float weight = weights[at / 4][at % 4];
            sums[at / 4] += weight;
            if (weight == 0 || (joint >= 0 && joint < static_cast<float>(skin.joints.size()))) continue;
            fail("$0: vertex $1 has joint $2 in $3, past the $4 joints of $5.", primitive.name, at / 4,
                 std::llround(joint), set.joints->name(), skin.joints.size(), skin.name);
        }
    }
    const auto weightless = std::ranges::find_if_not(sums, [](float sum) { return sum > 0; });
    fail("$0: the weights of vertex $1 in $2 are all zero, or have no sum over zero, so it follows no joint.",
         primitive.name, weightless - sums.begin(), primitive.influences.front().weights->name());
}

}  // namespace clmarshal::gltf
