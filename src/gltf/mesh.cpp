#include "mesh.hpp"

#include <cmath>
#include <cstring>

#include "draco.hpp"

namespace clmarshal::gltf {

using util::fail;
using util::text;

class PrimitiveReader {
public:
    PrimitiveReader(Meshes& meshes, const JsonObject& source, Notes& notes)
        : meshes_(meshes), document_(meshes.views_.document()), source_(source), notes_(notes) {}

    /// It has no triangles if it is to be skipped.
    Primitive read(bool skinned) {
        const std::optional<Topology> topology = topology_of(source_);
        if (!topology) return skip("Points and lines are skipped.");
        const JsonObject attributes = source_.object("attributes");
        for (const std::string_view key : attributes.keys())
            document_.require("accessors", attributes.number(key), attributes.where());
        if (!attributes.has("POSITION")) return skip("Primitives without POSITION are skipped.");
        const std::optional<std::size_t> material = source_.optional_number("material");
        if (material) document_.require("materials", *material, source_.where());
        decode();

        Primitive primitive{.name = source_.where(),
                            .positions = &attribute(attributes, "POSITION", Use::attribute, 3),
                            .indices = indices(),
                            .topology = draco_ ? Topology::list : *topology,
                            .material = static_cast<std::uint32_t>(material.value_or(UINT32_MAX))};
        const std::size_t corners =
            (primitive.indices != nullptr ? primitive.indices : primitive.positions)->count;
        if (primitive.topology == Topology::list && corners % 3 != 0)
            notes_.insert("Corners that do not complete a triangle are skipped.");
        primitive.triangles = triangle_count(primitive.topology, corners);
        if (primitive.triangles == 0) return primitive;
        primitive.pivot = pivot(*primitive.positions);
        read_targets(primitive);
        if (skinned) read_influences(attributes, primitive);
        return primitive;
    }

private:
    Primitive skip(const char* reason) {
        notes_.insert(reason);
        return {};
    }

    void decode() {
        std::optional<JsonObject> compressed = draco_of(document_, source_);
        if (!compressed) return;
        meshes_.views_.require_room_to_decode();
        const Range data = meshes_.views_.range(compressed->number("bufferView"),
                                                document_.follow(*compressed, "bufferView", "bufferViews"));
        draco_.emplace(document_, source_, std::move(*compressed), data);
    }

    const Accessor& stored(const JsonObject& owner, std::string_view key, Use use) {
        const Accessor& values = meshes_.use(meshes_.accessor(owner, key, use));
        if (!values.data && !values.sparse)
            notes_.insert("An accessor has no bufferView, and is read as zeros.");
        return values;
    }

    static const Accessor& as_vector(const Accessor& values, unsigned components, const JsonObject& owner,
                                     std::string_view key) {
        if (!values.is_vector(components)) fail("$0.$1 must be a VEC$2.", owner.where(), key, components);
        return values;
    }

    const Accessor& attribute(const JsonObject& attributes, std::string_view key, Use use,
                              unsigned components) {
        if (!draco_ || !draco_->has(key))
            return as_vector(stored(attributes, key, use), components, attributes, key);
        Accessor& values = meshes_.accessors_.emplace_back(
            as_vector(meshes_.accessor(attributes, key, use), components, attributes, key));
        draco_->fill(values, key, use);
        return values;
    }

    const Accessor* indices() {
        if (!draco_) return source_.has("indices") ? &stored(source_, "indices", Use::indices) : nullptr;
        Accessor& decoded = meshes_.accessors_.emplace_back(draco_->indices());
        decoded.index = source_.optional_number("indices").value_or(0);
        return &decoded;
    }

    /// The first position, on the axes where the bounds are far from the origin for their size. Two
    /// floats within a factor of two have an exact difference.
    Point pivot(const Accessor& positions) const {
        constexpr double far = 256;
        if (positions.format->encoding != Encoding::ieee || positions.count == 0) return {};
        const auto declared = declared_bounds(document_.element("accessors", positions.index, {}));
        const auto [low, high] = declared ? *declared : measured_bounds(positions);
        const double size = std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2]});
        Point corner{};
        for (std::size_t c = 0; c < 3; ++c) corner[c] = std::abs(low[c]) > far * size ? low[c] : 0;
        if (corner == Point{}) return corner;
        // The bounds may be wrong.
        const Floats first = read_floats(document_.buffers(), positions, 1).front();
        for (std::size_t c = 0; c < 3; ++c)
            corner[c] = corner[c] != 0 && std::abs(first[c] - low[c]) <= 2 * size ? first[c] : 0;
        return corner;
    }

    std::pair<Point, Point> measured_bounds(const Accessor& positions) const {
        if (!positions.data) return {};  // all but a few are zero
        std::pair<Point, Point> bounds{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
        const std::span<const std::byte> bytes = document_.buffers().bytes(*positions.data);
        for (std::size_t k = 0; k < positions.count; ++k) {
            std::array<float, 3> position{};
            std::memcpy(position.data(), &bytes[k * positions.stride], sizeof(position));
            for (std::size_t c = 0; c < 3; ++c) {
                bounds.first[c] = std::min<double>(bounds.first[c], position[c]);
                bounds.second[c] = std::max<double>(bounds.second[c], position[c]);
            }
        }
        return bounds;
    }

    /// Viewers do without them, so bounds of any other form count as absent.
    static std::optional<std::pair<Point, Point>> declared_bounds(const JsonObject& accessor) try {
        std::pair<Point, Point> bounds;
        if (!accessor.has("min") || !accessor.has("max")) return std::nullopt;
        accessor.read_reals("min", bounds.first);
        accessor.read_reals("max", bounds.second);
        return bounds;
    } catch (const Error&) {
        return std::nullopt;
    }

    static const Accessor* for_each_vertex(const Accessor& values, const Primitive& primitive,
                                           const JsonObject& owner, std::string_view key) {
        if (values.count != primitive.positions->count)
            fail("$0.$1 has $2 elements, but the primitive has $3 vertices.", owner.where(), key,
                 values.count, primitive.positions->count);
        return &values;
    }

    void read_targets(Primitive& primitive) {
        for (const JsonObject& target : source_.objects("targets")) {
            primitive.targets.push_back(
                !target.has("POSITION")
                    ? nullptr
                    : for_each_vertex(as_vector(meshes_.accessor(target, "POSITION", Use::attribute), 3,
                                                target, "POSITION"),
                                      primitive, target, "POSITION"));
        }
    }

    void read_influences(const JsonObject& attributes, Primitive& primitive) {
        const auto set_of = [&](const std::string& key, Use use) {
            return for_each_vertex(attribute(attributes, key, use, 4), primitive, attributes, key);
        };
        std::set<std::string_view> numbers;
        for (const std::string_view key : attributes.keys()) {
            if (key.starts_with("JOINTS_") || key.starts_with("WEIGHTS_"))
                numbers.insert(key.substr(key.find('_') + 1));
        }
        for (const std::string_view number : numbers)
            primitive.influences.push_back({set_of(text("JOINTS_$0", number), Use::joints),
                                            set_of(text("WEIGHTS_$0", number), Use::attribute)});
    }

    Meshes& meshes_;
    Document& document_;
    const JsonObject& source_;
    Notes& notes_;
    std::optional<DracoMesh> draco_;
};

std::optional<MorphWeights> Mesh::weights_in(const JsonObject& owner) const {
    const std::vector<double> all = owner.reals("weights");
    if (all.empty()) return std::nullopt;
    for (const Primitive& primitive : primitives) {
        if (!primitive.targets.empty() && primitive.targets.size() != all.size())
            fail("$0.weights has $1 numbers, but $2 has $3 morph targets.", owner.where(), all.size(),
                 primitive.name, primitive.targets.size());
    }
    MorphWeights used;
    for (std::size_t target = 0; target < all.size(); ++target) {
        if (all[target] != 0) used.emplace_back(target, static_cast<float>(all[target]));
    }
    return used;
}

const Mesh& Meshes::of(const JsonObject& node, Notes& notes) {
    const auto [entry, added] = meshes_.try_emplace({node.number("mesh"), node.has("skin")});
    Mesh& mesh = entry->second;
    if (!added) return mesh;
    const JsonObject source = views_.document().follow(node, "mesh", "meshes");
    for (const JsonObject& part : primitives_of(source)) {
        Primitive primitive = PrimitiveReader(*this, part, notes).read(node.has("skin"));
        mesh.triangles += primitive.triangles;
        if (primitive.triangles != 0) mesh.primitives.push_back(std::move(primitive));
    }
    mesh.weights = mesh.weights_in(source).value_or(MorphWeights());
    return mesh;
}

const Accessor& Meshes::accessor(const JsonObject& owner, std::string_view key, Use use) {
    const Accessor*& known = described_[{owner.number(key), use}];
    if (known == nullptr) known = &accessors_.emplace_back(describe_accessor(views_, owner, key, use));
    return *known;
}

const Accessor& Meshes::use(const Accessor& accessor) {
    if (accessor.in_place() || !built_.insert(&accessor).second) return accessor;
    if (accessor.count * accessor.stride > room_) {
        fail(
            "With $0, those that are sparse or have no bufferView pass the limit: the size of the file's "
            "buffers, and $1 bytes more.",
            accessor.name(), max_extra_bytes);
    }
    room_ -= accessor.count * accessor.stride;
    return accessor;
}

}  // namespace clmarshal::gltf
