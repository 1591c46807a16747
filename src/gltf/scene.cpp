#include "scene.hpp"

#include "extensions.hpp"

namespace clmarshal::gltf {
namespace {

using detail::fail;
using detail::text;

class SceneReader {
public:
    explicit SceneReader(const Document& document) : document_(document), visited_(document.count("nodes")) {
        for (const std::span<std::byte> buffer : document.buffers()) room_ += buffer.size();
    }

    Scene read() {
        const std::optional<std::size_t> chosen = document_.root().optional_number("scene");
        if (!chosen && document_.count("scenes") == 0) fail("The file has no scene, and so no triangles.");
        const JsonObject root = document_.element("scenes", chosen.value_or(0), "\"scene\"");
        if (document_.count("scenes") > 1)
            note(text("Of the file's $0 scenes, only $1 is taken.", document_.count("scenes"), root.where()));
        if (uses_extension(document_.root(), "CESIUM_RTC")) note("The offset in CESIUM_RTC is not applied.");
        push_children(root, "nodes", identity);
        while (!pending_.empty()) {  // no recursion: a hierarchy may be a million nodes deep
            const auto [node, parent] = pending_.back();
            pending_.pop_back();
            visit(document_.element("nodes", node, {}), parent);
        }
        if (scene_.triangles == 0) {
            std::vector<std::string> sentences{"The scene has no triangles."};
            sentences.insert(sentences.end(), scene_.notes.begin(), scene_.notes.end());
            throw Error(detail::join(sentences, " "));
        }
        return std::move(scene_);
    }

private:
    void note(std::string sentence) { scene_.notes.insert(std::move(sentence)); }

    void push_children(const JsonObject& parent, std::string_view key, const Matrix& world) {
        const std::vector<std::size_t> children = parent.numbers(key);
        for (auto child = children.rbegin(); child != children.rend(); ++child) {
            document_.element("nodes", *child, parent.where());
            if (visited_[*child]) {
                fail(
                    "$0 refers to nodes[$1], which is already in the scene. Nodes must form a tree, with no "
                    "cycle and no second parent.",
                    parent.where(), *child);
            }
            visited_[*child] = true;
            pending_.emplace_back(*child, world);
        }
    }

    void visit(const JsonObject& node, const Matrix& parent) {
        const Matrix world = multiply(parent, local_matrix(node));
        push_children(node, "children", world);
        if (!node.has("mesh")) return;
        const std::vector<Primitive>& primitives = mesh(node);
        if (primitives.empty()) return;
        if (node.has("skin")) note_skin(node, primitives);
        Placement placement{node.number("mesh"), node.has("skin") ? identity : world, 1, {}};
        if (const auto instancing = extension(node, "EXT_mesh_gpu_instancing"))
            read_instances(instancing->object("attributes"), placement);

        std::size_t triangles = 0;
        for (const Primitive& primitive : primitives) triangles += primitive.triangles;
        if (triangles > (max_triangles - scene_.triangles) / std::max<std::size_t>(placement.instances, 1)) {
            fail("With $0 the scene has more than $1 triangles, the most that can be stored.", node.where(),
                 max_triangles);
        }
        scene_.triangles += placement.instances * triangles;
        if ((draws_ += placement.instances * primitives.size()) > max_draws)
            fail("With $0 the scene draws more primitives than the limit of $1.", node.where(), max_draws);
        scene_.placements.push_back(std::move(placement));
    }

    void note_skin(const JsonObject& node, const std::vector<Primitive>& primitives) {
        document_.follow(node, "skin", "skins");
        note("Skinned meshes are taken as stored, without their skins or their nodes' transforms.");
        for (const Primitive& primitive : primitives) {
            if (scene_.accessors.at({primitive.positions, Use::attribute}).format()->encoding !=
                Encoding::ieee)
                note("A quantized mesh has its scale in its skin, so its coordinates are in stored units.");
        }
    }

    /// Every attribute, the application's own too, has an element for each instance.
    void read_instances(const JsonObject& attributes, Placement& placement) {
        static const std::map<std::string, std::array<double, 4> Pose::*> parts{
            {"TRANSLATION", &Pose::translation}, {"ROTATION", &Pose::rotation}, {"SCALE", &Pose::scale}};
        bool first = true;
        for (const auto& item : attributes.json().items()) {
            const std::string referrer = text("$0[$1]", attributes.where(), detail::quote(item.key()));
            const std::size_t index = attributes.number(item.key());
            const Accessor& values = accessor(index, Use::attribute, referrer);
            if (!std::exchange(first, false) && values.count != placement.instances)
                fail("$0 has $1 elements, and another of its attributes $2.", referrer, values.count,
                     placement.instances);
            placement.instances = values.count;
            const auto part = parts.find(item.key());
            if (part == parts.end()) continue;
            const unsigned components = part->second == &Pose::rotation ? 4 : 3;
            if (!values.is_vector(components)) fail("$0 must be a VEC$1.", referrer, components);
            placement.pose_parts.emplace_back(part->second, index);
        }
    }

    const std::vector<Primitive>& mesh(const JsonObject& node) {
        const auto [entry, added] = scene_.meshes.try_emplace(node.number("mesh"));
        if (!added) return entry->second;
        for (const JsonObject& source : primitives_of(document_.follow(node, "mesh", "meshes"))) {
            Primitive primitive = read_primitive(source);
            if (primitive.triangles != 0) entry->second.push_back(std::move(primitive));
        }
        return entry->second;
    }

    Primitive read_primitive(const JsonObject& source) {
        const std::string& name = source.where();
        const std::size_t mode =
            source.optional_number("mode").value_or(static_cast<std::size_t>(Mode::triangles));
        if (mode > static_cast<std::size_t>(Mode::fan))
            fail("$0.mode is $1; modes go from 0 to 6.", name, mode);
        if (mode < static_cast<std::size_t>(Mode::triangles)) return skip("Points and lines are skipped.");
        const JsonObject attributes = source.object("attributes");
        for (const auto& item : attributes.json().items())
            document_.follow(attributes, item.key(), "accessors");
        if (!attributes.has("POSITION")) return skip("Primitives without POSITION are skipped.");
        if (!source.array("targets").empty()) note("Morph targets are not applied.");
        if (source.has("material")) document_.follow(source, "material", "materials");

        Primitive primitive{
            name, attributes.number("POSITION"), source.optional_number("indices"), static_cast<Mode>(mode),
            static_cast<std::uint32_t>(source.optional_number("material").value_or(UINT32_MAX))};
        const Accessor& positions =
            geometry(source, primitive.positions, Use::attribute, name + ".attributes.POSITION");
        if (!positions.is_vector(3)) fail("$0.attributes.POSITION must be a VEC3.", name);
        const std::size_t corners =
            primitive.indices ? geometry(source, *primitive.indices, Use::indices, name + ".indices").count
                              : positions.count;
        const bool list = primitive.mode == Mode::triangles;
        if (list && corners % 3 != 0) note("Corners that do not complete a triangle are skipped.");
        primitive.triangles = list ? corners / 3 : corners - std::min<std::size_t>(corners, 2);
        return primitive;
    }

    Primitive skip(const char* reason) {
        note(reason);
        return {};
    }

    /// A primitive's positions or indices.
    const Accessor& geometry(const JsonObject& primitive, std::size_t index, Use use,
                             const std::string& referrer) {
        const Accessor& values = accessor(index, use, referrer);
        if (values.data) return values;
        if (extension(primitive, "KHR_draco_mesh_compression"))
            fail("$0 needs KHR_draco_mesh_compression, which is not supported. Export the file without it.",
                 primitive.where());
        if (!values.sparse) note("An accessor has no bufferView, and is read as zeros.");
        return values;
    }

    const Accessor& accessor(std::size_t index, Use use, const std::string& referrer) {
        const auto [entry, added] = scene_.accessors.try_emplace({index, use});
        if (!added) return entry->second;
        const Accessor& values = entry->second = describe_accessor(document_, index, use, referrer);
        const std::size_t built = values.in_place() ? 0 : values.count * values.layout.stride;
        if (built > room_)
            fail(
                "With accessors[$0], those that are sparse or have no bufferView pass the limit: the size of "
                "the file's buffers, and $1 bytes more.",
                index, max_extra_bytes);
        room_ -= built;
        return values;
    }

    const Document& document_;
    std::vector<bool> visited_;
    std::vector<std::pair<std::size_t, Matrix>> pending_;
    std::size_t draws_ = 0;
    std::size_t room_ = max_extra_bytes;
    Scene scene_;
};

}  // namespace

Scene read_scene(const Document& document) { return SceneReader(document).read(); }

void for_each_draw(const Document& document, const Scene& scene,
                   const std::function<void(const Primitive&, const Matrix&)>& draw) {
    for (const Placement& placement : scene.placements) {
        std::vector<std::vector<std::array<float, 4>>> values;
        for (const auto& [part, index] : placement.pose_parts)
            values.push_back(read_floats(document, scene.accessors.at({index, Use::attribute})));
        for (std::size_t instance = 0; instance < placement.instances; ++instance) {
            Pose pose;
            for (std::size_t p = 0; p < values.size(); ++p)
                std::ranges::copy(values[p][instance], (pose.*placement.pose_parts[p].first).begin());
            const Matrix world = multiply(placement.world, pose.matrix());
            for (const Primitive& primitive : scene.meshes.at(placement.mesh)) draw(primitive, world);
        }
    }
}

}  // namespace clmarshal::gltf
