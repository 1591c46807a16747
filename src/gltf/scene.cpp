#include "scene.hpp"

#include "extensions.hpp"

namespace clmarshal::gltf {
namespace {

using util::fail;
using util::text;

/// Adds `amount` for each instance to `total`, unless that would pass the limit.
bool add_within(std::size_t limit, std::size_t& total, std::size_t amount, std::size_t instances) {
    if (amount > (limit - total) / std::max<std::size_t>(instances, 1)) return false;
    total += amount * instances;
    return true;
}

}  // namespace

Scene::Scene(Document& document) : document_(document), meshes_(document), skins_(document) {
    const std::optional<std::size_t> chosen = document_.root().optional_number("scene");
    if (!chosen && document_.count("scenes") == 0) fail("The file has no scene, and so no triangles.");
    const JsonObject scene = document_.element("scenes", chosen.value_or(0), "\"scene\"");
    if (document_.count("scenes") > 1)
        notes_.insert(
            text("Of the file's $0 scenes, only $1 is taken.", document_.count("scenes"), scene.where()));
    if (const auto relative = document_.root().extension(centre_extension))
        relative->read_reals("center", std::span(centre_[3]).first(3));
    read_nodes(scene);
    if (triangles_ != 0) return;
    std::vector<std::string> sentences{"The scene has no triangles."};
    sentences.insert(sentences.end(), notes_.begin(), notes_.end());
    throw Error(util::join(sentences, " "));
}

void Scene::read_nodes(const JsonObject& scene) {
    std::vector<bool> visited(document_.count("nodes"));
    std::vector<std::pair<std::size_t, Matrix>> pending;
    const auto push_children = [&](const JsonObject& parent, std::string_view key, const Matrix& world) {
        const std::vector<std::size_t> children = parent.numbers(key);
        for (auto child = children.rbegin(); child != children.rend(); ++child) {
            document_.require("nodes", *child, parent.where());
            if (visited[*child]) fail_second_parent(parent, *child);
            visited[*child] = true;
            pending.emplace_back(*child, world);
        }
    };
    push_children(scene, "nodes", centre_);
    while (!pending.empty()) {  // no recursion: a hierarchy may be a million nodes deep
        const auto [index, parent] = pending.back();
        pending.pop_back();
        const JsonObject node = document_.element("nodes", index, {});
        if (const auto visibility = node.extension(visibility_extension);
            visibility && !visibility->flag("visible", true)) {
            notes_.insert("Hidden nodes are left out.");
            continue;
        }
        const Matrix world = multiply(parent, local_matrix(node));
        push_children(node, "children", world);
        if (node.has("mesh")) place(node, world);
    }
}

void Scene::place(const JsonObject& node, const Matrix& world) {
    const Mesh& mesh = meshes_.of(node, notes_);
    if (mesh.primitives.empty()) return;
    Placement& placement = placements_.emplace_back(Placement{&mesh, world});
    if (node.has("skin")) placement.skin = &skins_.of(node, meshes_);
    placement.own_weights = mesh.weights_in(node);
    if (const auto instancing = node.extension(instancing_extension))
        read_instances(instancing->object("attributes"), placement);
    count_work(node, placement);
    if (placement.instances == 0) placements_.pop_back();
}

/// Every attribute, the application's own too, has an element for each instance.
void Scene::read_instances(const JsonObject& attributes, Placement& placement) {
    static const std::map<std::string_view, std::array<double, 4> Pose::*> parts{
        {"TRANSLATION", &Pose::translation}, {"ROTATION", &Pose::rotation}, {"SCALE", &Pose::scale}};
    bool first = true;
    for (const std::string_view key : attributes.keys()) {
        const std::string referrer = text("$0[$1]", attributes.where(), util::quote(key));
        const Accessor& values = meshes_.use(meshes_.accessor(attributes, key, Use::attribute));
        if (!std::exchange(first, false) && values.count != placement.instances)
            fail("$0 has $1 elements, and another of its attributes $2.", referrer, values.count,
                 placement.instances);
        placement.instances = values.count;
        const auto part = parts.find(key);
        if (part == parts.end()) continue;
        const unsigned components = part->second == &Pose::rotation ? 4 : 3;
        if (!values.is_vector(components)) fail("$0 must be a VEC$1.", referrer, components);
        placement.pose_parts.emplace_back(part->second, &values);
    }
}

void Scene::count_work(const JsonObject& node, const Placement& placement) {
    const std::vector<Primitive>& primitives = placement.mesh->primitives;
    if (!add_within(max_triangles, triangles_, placement.mesh->triangles, placement.instances))
        fail("With $0 the scene has more than $1 triangles, the most that can be stored.", node.where(),
             max_triangles);
    if (!add_within(max_draws, draws_, primitives.size(), std::max<std::size_t>(placement.instances, 1)))
        fail("With $0 the scene draws more primitives than the limit of $1.", node.where(), max_draws);
    for (const Primitive& primitive : primitives) {
        std::size_t passes = primitive.influences.size();
        for (std::size_t k = 0; !primitive.targets.empty() && k < placement.weights().size(); ++k, ++passes) {
            if (const Accessor* target = primitive.targets[placement.weights()[k].first])
                meshes_.use(*target);
        }
        // A pass over a few vertices costs as much as one over this many.
        constexpr std::size_t fewest_vertices = 1024;
        const std::size_t joints = primitive.influences.empty() ? 0 : placement.skin->joints.size();
        if (!add_within(max_posing_steps, posing_steps_,
                        passes * std::max(primitive.positions->count, fewest_vertices) + joints,
                        placement.instances))
            fail("With $0, morphing and skinning the scene takes more steps than the limit of $1.",
                 node.where(), max_posing_steps);
    }
}

void Scene::for_each_draw(
    const std::function<void(const Placement&, const Primitive&, const Matrix&)>& draw) const {
    for (const Placement& placement : placements_) {
        std::vector<std::vector<Floats>> values;
        for (const auto& [part, accessor] : placement.pose_parts)
            values.push_back(read_floats(buffers(), *accessor, placement.instances));
        for (std::size_t instance = 0; instance < placement.instances; ++instance) {
            Pose pose;
            for (std::size_t p = 0; p < values.size(); ++p)
                std::ranges::copy(values[p][instance], (pose.*placement.pose_parts[p].first).begin());
            const Matrix own = pose.matrix();
            // Joints place a skinned primitive, and its node does not.
            for (const Primitive& primitive : placement.mesh->primitives)
                draw(placement, primitive,
                     multiply(primitive.influences.empty() ? placement.world : centre_, own));
        }
    }
}

}  // namespace clmarshal::gltf
