#include "scene.hpp"

namespace clmarshal::gltf {
namespace {

using detail::fail;
using detail::text;

constexpr Matrix identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

Matrix multiply(const Matrix& a, const Matrix& b) {
    Matrix product{};
    for (std::size_t at = 0; at < product.size(); ++at) {
        for (std::size_t k = 0; k < 4; ++k) product[at] += a[4 * k + at % 4] * b[at / 4 * 4 + k];
    }
    return product;
}

struct Pose {
    std::array<double, 4> translation{};
    std::array<double, 4> rotation{0, 0, 0, 1};
    std::array<double, 4> scale{1, 1, 1, 0};

    Matrix matrix() const {
        const auto [x, y, z, w] = rotation;
        // Dividing by the squared length keeps a rounded or quantized quaternion from scaling.
        const double length = x * x + y * y + z * z + w * w;
        const double s = length > 0 ? 2 / length : 0;
        // clang-format off
        Matrix m{1 - s * (y * y + z * z), s * (x * y + z * w),     s * (x * z - y * w),     0,
                 s * (x * y - z * w),     1 - s * (x * x + z * z), s * (y * z + x * w),     0,
                 s * (x * z + y * w),     s * (y * z - x * w),     1 - s * (x * x + y * y), 0,
                 translation[0],          translation[1],          translation[2],          1};
        // clang-format on
        for (std::size_t at = 0; at < 12; ++at) m[at] *= scale[at / 4];
        return m;
    }
};

template <std::size_t N>
void take(std::array<double, N>& into, const std::vector<double>& numbers, std::size_t expected,
          const std::string& name) {
    if (!numbers.empty() && numbers.size() != expected)
        fail("$0 has $1 numbers, not $2.", name, numbers.size(), expected);
    std::copy(numbers.begin(), numbers.end(), into.begin());
}

Matrix local_matrix(const tinygltf::Node& node, const std::string& name) {
    Pose pose;
    take(pose.translation, node.translation, 3, name + ".translation");
    take(pose.rotation, node.rotation, 4, name + ".rotation");
    take(pose.scale, node.scale, 3, name + ".scale");
    Matrix matrix = pose.matrix();
    take(matrix, node.matrix, 16, name + ".matrix");
    return matrix;
}

class SceneReader {
public:
    explicit SceneReader(const Document& document)
        : document_(document), model_(document.model()), visited_(model_.nodes.size()) {}

    Scene read() {
        if (model_.scenes.empty() && model_.defaultScene < 0)
            fail("The file has no scene, and so no triangles.");
        const int index = std::max(model_.defaultScene, 0);
        const tinygltf::Scene& root = element(model_.scenes, index, "scenes", "scene");
        push_children(root.nodes, identity, text("scenes[$0]", index));
        while (!pending_.empty()) {  // no recursion: a hierarchy may be a million nodes deep
            const auto [node, parent] = pending_.back();
            pending_.pop_back();
            visit(node, parent);
        }
        if (scene_.triangles == 0) {
            fail("The scene has no triangles.$0",
                 scene_.notes.empty() ? ""
                                      : " " + detail::join({scene_.notes.begin(), scene_.notes.end()}, " "));
        }
        return std::move(scene_);
    }

private:
    void push_children(const std::vector<int>& children, const Matrix& world, const std::string& parent) {
        for (auto child = children.rbegin(); child != children.rend(); ++child) {
            element(model_.nodes, *child, "nodes", parent);
            if (visited_[static_cast<std::size_t>(*child)]) {
                fail(
                    "$0 refers to nodes[$1], which is already in the scene. Nodes must form a tree, with no "
                    "cycle and no "
                    "second parent.",
                    parent, *child);
            }
            visited_[static_cast<std::size_t>(*child)] = true;
            pending_.emplace_back(*child, world);
        }
    }

    void visit(int index, const Matrix& parent) {
        const tinygltf::Node& node = model_.nodes[static_cast<std::size_t>(index)];
        const std::string name = text("nodes[$0]", index);
        const Matrix world = multiply(parent, local_matrix(node, name));
        push_children(node.children, world, name);
        if (node.mesh < 0) return;
        const std::vector<Primitive>& primitives = mesh(node.mesh, name);
        if (primitives.empty()) return;
        if (node.skin >= 0)
            scene_.notes.insert(
                "Skinned meshes are taken as stored, without their skins or their nodes' transforms.");
        const std::vector<Pose> poses = instance_poses(node, name);
        std::size_t triangles = 0;
        for (const Primitive& primitive : primitives) triangles += primitive.triangles;
        draws_ += poses.size() * primitives.size();
        if (triangles > (max_triangles - scene_.triangles) / std::max<std::size_t>(poses.size(), 1)) {
            fail("With $0 the scene has more than $1 triangles, the most that can be stored.", name,
                 max_triangles);
        }
        if (draws_ > max_draws)
            fail("With $0 the scene draws more primitives than the limit of $1.", name, max_draws);
        scene_.triangles += poses.size() * triangles;
        for (const Pose& pose : poses)
            scene_.instances.push_back(
                {node.mesh, multiply(node.skin >= 0 ? identity : world, pose.matrix())});
    }

    /// One neutral pose, or those of EXT_mesh_gpu_instancing.
    std::vector<Pose> instance_poses(const tinygltf::Node& node, const std::string& name) const {
        const auto extension = node.extensions.find("EXT_mesh_gpu_instancing");
        if (extension == node.extensions.end() || !extension->second.Has("attributes")) return {Pose{}};
        const tinygltf::Value& attributes = extension->second.Get("attributes");
        const std::map<std::string, std::array<double, 4> Pose::*> parts{
            {"TRANSLATION", &Pose::translation}, {"ROTATION", &Pose::rotation}, {"SCALE", &Pose::scale}};
        std::optional<std::vector<Pose>> poses;
        for (const std::string& key : attributes.Keys()) {
            const auto part = parts.find(key);
            if (part == parts.end()) continue;
            const std::string referrer = text("$0's instance $1", name, key);
            const Accessor accessor =
                describe_accessor(document_, attributes.Get(key).GetNumberAsInt(), Use::attribute, referrer);
            if (accessor.count > max_draws)
                fail("$0 has $1 instances; the limit is $2.", name, accessor.count, max_draws);
            if (accessor.format()->components != (key == "ROTATION" ? 4 : 3))
                fail("$0 has $1 components.", referrer, accessor.format()->components);
            if (!poses) poses.emplace(accessor.count);
            if (poses->size() != accessor.count)
                fail("$0 has $1 elements, and another of its attributes $2.", referrer, accessor.count,
                     poses->size());
            const auto values = read_floats(document_, accessor);
            for (std::size_t k = 0; k < values.size(); ++k)
                std::copy(values[k].begin(), values[k].end(), ((*poses)[k].*part->second).begin());
        }
        return poses.value_or(std::vector{Pose{}});
    }

    const std::vector<Primitive>& mesh(int index, const std::string& referrer) {
        const tinygltf::Mesh& source = element(model_.meshes, index, "meshes", referrer);
        const auto [entry, added] = scene_.meshes.try_emplace(index);
        for (std::size_t p = 0; added && p < source.primitives.size(); ++p) {
            Primitive primitive =
                read_primitive(source.primitives[p], text("meshes[$0].primitives[$1]", index, p));
            if (primitive.triangles != 0) entry->second.push_back(std::move(primitive));
        }
        return entry->second;
    }

    Primitive read_primitive(const tinygltf::Primitive& source, const std::string& name) {
        if (source.mode > TINYGLTF_MODE_TRIANGLE_FAN)
            fail("$0.mode is $1; modes go from 0 to 6.", name, source.mode);
        if (source.mode < TINYGLTF_MODE_TRIANGLES) return skip("Points and lines are skipped.");
        const auto position = source.attributes.find("POSITION");
        if (position == source.attributes.end()) return skip("Primitives without POSITION are skipped.");
        if (!source.targets.empty()) scene_.notes.insert("Morph targets are not applied.");
        if (source.material >= 0) element(model_.materials, source.material, "materials", name);
        const Accessor& positions = accessor(position->second, Use::attribute, name + ".attributes.POSITION");
        if (positions.format()->components != 3) fail("$0.attributes.POSITION must be a VEC3.", name);
        if (!positions.data && source.extensions.contains("KHR_draco_mesh_compression")) {
            fail("$0 needs KHR_draco_mesh_compression, which is not supported. Export the file without it.",
                 name);
        }
        const std::size_t corners = source.indices >= 0
                                        ? accessor(source.indices, Use::indices, name + ".indices").count
                                        : positions.count;
        if (source.mode == TINYGLTF_MODE_TRIANGLES && corners % 3 != 0)
            scene_.notes.insert("Corners that do not complete a triangle are skipped.");
        return {name,
                position->second,
                source.indices,
                source.mode,
                source.material,
                source.mode == TINYGLTF_MODE_TRIANGLES ? corners / 3
                                                       : corners - std::min<std::size_t>(corners, 2)};
    }

    Primitive skip(const char* note) {
        scene_.notes.insert(note);
        return {};
    }

    const Accessor& accessor(int index, Use use, const std::string& referrer) {
        const auto known = scene_.accessors.find({index, use});
        if (known != scene_.accessors.end()) return known->second;
        return scene_.accessors[{index, use}] = describe_accessor(document_, index, use, referrer);
    }

    const Document& document_;
    const tinygltf::Model& model_;
    std::vector<bool> visited_;
    std::vector<std::pair<int, Matrix>> pending_;
    std::size_t draws_ = 0;
    Scene scene_;
};

}  // namespace

Scene read_scene(const Document& document) { return SceneReader(document).read(); }

}  // namespace clmarshal::gltf
