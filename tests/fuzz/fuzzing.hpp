// What the seeded test and the coverage-guided fuzzer share: samples, a mutator, and what must hold for any
// input.
#pragma once

#include <clmarshal/explain.hpp>
#include <clmarshal/host/convert.hpp>
#include <clmarshal/json.hpp>
#include <clmarshal/source.hpp>
#include <random>

#include "gltf/scene.hpp"
#include "gltf/vertex_layouts.hpp"

namespace fuzzing {

namespace cm = clmarshal;
using nlohmann::json;

inline constexpr std::string_view layout_sample = R"({"name": "R", "stride": 256, "alignment": 4, "fields": [
    {"name": "m", "format": "float16x2", "offset": 0, "count": [2], "array_stride": [4], "matrix": true},
    {"name": "t", "offset": 8, "count": 2, "struct": {"name": "Tagged", "stride": 5, "fields": [
        {"name": "tag", "format": "uint8", "offset": 0}, {"name": "v", "format": "float32", "offset": 1}]}},
    {"name": "n", "format": "atomic-uint32", "offset": 20}]})";

inline constexpr std::string_view gltf_sample =
    R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "extensions": {"CESIUM_RTC": {"center": [1, 2, 3]}}, "extensionsRequired": ["KHR_materials_unlit"],
    "skins": [{"joints": [1], "inverseBindMatrices": 3}], "materials": [{}],
    "nodes": [{"children": [1, 2], "scale": [1, 2, 3]}, {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0}}}},
              {"mesh": 0, "skin": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], "extensions": {"KHR_node_visibility": {"visible": true}}}],
    "meshes": [{"weights": [1], "primitives": [{"attributes": {"POSITION": 0, "_ID": 1, "JOINTS_0": 2, "WEIGHTS_0": 2},
                                                "targets": [{"POSITION": 0}], "indices": 1, "mode": 4, "material": 0}]}],
    "accessors": [{"bufferView": 0, "byteOffset": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [900, 0, 0], "max": [901, 1, 1],
                   "sparse": {"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 4}}},
                  {"bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR"},
                  {"bufferView": 2, "componentType": 5121, "count": 3, "type": "VEC4"},
                  {"bufferView": 3, "componentType": 5121, "count": 1, "type": "MAT4"}],
    "bufferViews": [{"buffer": 0, "byteLength": 44, "byteStride": 16}, {"buffer": 1, "byteOffset": 2, "byteLength": 6},
                    {"buffer": 2, "byteLength": 12, "extensions": {"EXT_meshopt_compression":
                        {"buffer": 3, "byteLength": 37, "byteStride": 4, "count": 3, "mode": "ATTRIBUTES", "filter": "NONE"}}},
                    {"buffer": 1, "byteOffset": 8, "byteLength": 16}],
    "buffers": [{"byteLength": 52}, {"byteLength": 24, "uri": "data:;base64,AAAAAAEAAgABAAAAAAEAAAAAAQAAAAAB"}, {"byteLength": 12},
                {"byteLength": 37, "uri": "data:;base64,oAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=="}]})";

inline void collect(json& value, std::vector<json*>& all) {
    all.push_back(&value);
    if (!value.is_structured()) return;
    for (json& inner : value) collect(inner, all);
}

/// Mostly keeps the JSON well-formed, so that the checks behind the parser are reached.
inline std::string mutated(json document, std::mt19937_64& random) {
    static const json oddities = json::parse(
        R"([0, 1, 2, 3, 4, 5, 6, 7, 12, 255, 256, 5120, 5121, 5123, 5125, 5126, -1, 0.5, 65536, 2147483647,
        4294967295, 4294967296, 281474976710656, 18446744073709551615, 1e300, null, true, "", "VEC3", "SCALAR", "MAT4", "VEC4", "MAT2", "oct16", "atomic-uint32", [], {}, [0], [0, 0]])");
    for (std::size_t edits = 1 + random() % 2; edits-- > 0;) {
        std::vector<json*> all;
        collect(document, all);
        json& target = *all[random() % all.size()];
        if (target.is_object() && !target.empty() && random() % 2 == 0) {
            target.erase(std::next(target.begin(), static_cast<std::ptrdiff_t>(random() % target.size())));
        } else {
            target =
                random() % 5 == 0 ? json(*all[random() % all.size()]) : oddities[random() % oddities.size()];
        }
    }
    std::string source = document.dump();
    if (random() % 20 == 0) source[random() % source.size()] = static_cast<char>(random());
    return source;
}

/// The JSON in a GLB, with the binary chunk that gltf_sample has.
inline std::vector<std::byte> as_glb(std::string source) {
    source.resize(cm::detail::round_up(source.size(), 4), ' ');
    const auto size = static_cast<std::uint32_t>(source.size());
    const std::array<std::uint32_t, 7> headers{0x46546C67, 2, size + 80, size, 0x4E4F534A, 52, 0x004E4942};
    std::vector<std::byte> glb(size + 80);
    std::memcpy(glb.data(), headers.data(), 20);
    std::memcpy(&glb[20], source.data(), size);
    std::memcpy(&glb[20 + size], &headers[5], 8);
    return glb;
}

/// Not a cm::Error, which would count as a refusal.
inline void require(bool holds, const char* what) {
    if (!holds) throw std::logic_error(what);
}

inline void use_layout_json(std::string_view source) {
    const cm::Layout layout = cm::layout_from_json(source);
    require(cm::layout_from_json(cm::layout_to_json(layout)) == layout,
            "the layout changes when it is saved");
    for (const std::string& made :
         {cm::opencl_source(layout), cm::glsl_source(layout), cm::explain(layout), cm::explain_svg(layout)})
        require(made.find(layout.name) != std::string::npos, "the text lacks the layout's name");
    require(cm::convert(layout, std::vector<std::byte>(layout.extent()), layout).size() == layout.stride,
            "the last record is not converted");
}

inline void use_gltf(std::span<std::byte> file) {
    cm::gltf::Document document(file, "/nonexistent");
    const cm::gltf::Scene scene(document);
    bool small = true;
    for (const cm::gltf::Accessor& accessor : scene.accessors()) {
        // Whatever the device would be told to read must be readable.
        small = small && accessor.count <= 1000;
        if (accessor.count <= 1000) cm::gltf::read_floats(scene.buffers(), accessor, accessor.count);
    }
    if (small) {
        std::size_t drawn = 0;
        scene.for_each_draw([&](const cm::gltf::Placement& /*placement*/,
                                const cm::gltf::Primitive& primitive,
                                const cm::gltf::Matrix& /*world*/) { drawn += primitive.triangles; });
        require(drawn == scene.triangles(), "the draws do not add up to the scene's triangles");
    }
    for (const cm::Layout& layout : cm::gltf::vertex_layouts(document)) cm::validate(layout);
}

}  // namespace fuzzing
