// Mutated layout JSON and glTF, under the sanitizers. Each must be read or refused with cm::Error.
// CLMARSHAL_FUZZ_RUNS sets how many of each are tried.
#include <clmarshal/json.hpp>

#include "gltf/scene.hpp"
#include "gltf/vertex_layouts.hpp"
#include "support/support.hpp"

namespace input_test {

using nlohmann::json;

void collect(json& value, std::vector<json*>& all) {
    all.push_back(&value);
    if (!value.is_structured()) return;
    for (json& inner : value) collect(inner, all);
}

/// Mostly keeps the JSON well-formed, so that the checks behind the parser are reached.
std::string mutated(json document, std::mt19937_64& random) {
    static const json oddities = json::parse(
        R"([0, 1, 2, 3, 4, 5, 6, 7, 12, 255, 256, 5120, 5121, 5123, 5125, 5126, -1, 0.5, 65536, 2147483647,
        4294967295, 4294967296, 281474976710656, 18446744073709551615, 1e300, null, true, "", "VEC3", "SCALAR", "MAT4", "oct16", "atomic-uint32", [], {}, [0], [0, 0]])");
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

void fuzz(const json& sample, const std::function<void(std::string&, std::mt19937_64&)>& read) {
    const std::string chosen = cm::detail::environment("CLMARSHAL_FUZZ_RUNS");
    const std::size_t runs = chosen.empty() ? 1500 : std::stoull(chosen);
    std::size_t refused = 0;
    for (std::size_t seed = 0; seed < runs; ++seed) {
        std::mt19937_64 random(seed);
        std::string source = mutated(sample, random);
        try {
            read(source, random);
        } catch (const cm::Error&) {
            ++refused;
        } catch (const std::exception& error) {
            FAIL() << error.what() << " from " << source;
        }
    }
    EXPECT_GT(refused, runs / 4);
    EXPECT_LT(refused, runs - runs / 50)
        << "too few mutants get past the checks to test what lies behind them";
}

TEST(Fuzz, LayoutJson) {
    const cm::Layout sample = LayoutBuilder("R")
                                  .field("m", "float16x2")
                                  .matrix(2)
                                  .field("t", cm::layout_of<Tagged>())
                                  .array(2)
                                  .field("n", "atomic-uint32")
                                  .stride(256)
                                  .build();
    fuzz(json::parse(cm::layout_to_json(sample)), [](const std::string& source, std::mt19937_64& /*random*/) {
        const cm::Layout layout = cm::layout_from_json(source);
        EXPECT_EQ(cm::layout_from_json(cm::layout_to_json(layout)), layout);
        EXPECT_THAT(cm::opencl_source(layout) + cm::glsl_source(layout) + cm::explain(layout),
                    HasSubstr(layout.name));
        EXPECT_EQ(cm::convert(layout, Bytes(layout.extent()), layout).size(), layout.stride);
    });
}

TEST(Fuzz, Gltf) {
    const json sample = json::parse(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"children": [1], "scale": [1, 2, 3]}, {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0}}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": 4}]}],
        "accessors": [{"bufferView": 0, "byteOffset": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                       "sparse": {"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 4}}},
                      {"bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 44, "byteStride": 16}, {"buffer": 0, "byteOffset": 44, "byteLength": 6}],
        "buffers": [{"byteLength": 52}]})");
    fuzz(sample, [](std::string& source, std::mt19937_64& random) {
        source.resize(cm::detail::round_up(source.size(), 4), ' ');
        const auto size = static_cast<std::uint32_t>(source.size());
        Bytes glb(28 + source.size() + 52);
        poke(glb, 0, std::array<std::uint32_t, 5>{0x46546C67, 2, size + 80, size, 0x4E4F534A});
        std::memcpy(&glb[20], source.data(), size);
        poke(glb, 20 + source.size(), cm::uvec2{52, 0x004E4942});
        if (random() % 10 == 0) glb[random() % 20] = static_cast<std::byte>(random());
        const cm::gltf::Document document(glb, "/nonexistent");
        for (const auto& [key, accessor] : cm::gltf::read_scene(document).accessors) {
            // Whatever the device would be told to read must be readable.
            if (accessor.count > 1000) continue;
            EXPECT_EQ(cm::gltf::read_floats(document, accessor).size(), accessor.count);
        }
        for (const cm::Layout& layout : cm::gltf::vertex_layouts(document)) cm::validate(layout);
    });
}

}  // namespace input_test
