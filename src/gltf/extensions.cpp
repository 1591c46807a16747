#include "extensions.hpp"

namespace clmarshal::gltf {
namespace {

using detail::fail;
using detail::quote;

bool can_honour(std::string_view name) {
    if (name == "KHR_mesh_quantization" || name == "EXT_mesh_gpu_instancing" ||
        std::ranges::count(meshopt_extensions, name) != 0)
        return true;
    // After the vendor comes the subject.
    const std::string_view subject = name.substr(name.find('_') + 1);
    for (const char* appearance : {"materials_", "texture_", "lights_", "techniques_", "animation_", "xmp"}) {
        if (subject.starts_with(appearance)) return !subject.ends_with("_displacement");
    }
    return false;
}

}  // namespace

void check_required_extensions(const JsonObject& root) {
    for (const nlohmann::json& name : root.array("extensionsRequired")) {
        if (!name.is_string()) root.wrong("extensionsRequired", name, "a list of names");
        if (!can_honour(name.get<std::string>()))
            fail("extensionsRequired lists $0, which is not supported. Export the file without it.",
                 quote(name.get<std::string>()));
    }
}

bool uses_extension(const JsonObject& root, std::string_view name) {
    const std::span used = root.array("extensionsUsed");
    return std::find(used.begin(), used.end(), nlohmann::json(name)) != used.end();
}

std::optional<JsonObject> extension(const JsonObject& owner, std::string_view name) {
    if (!owner.has("extensions") || !owner.object("extensions").has(name)) return std::nullopt;
    return owner.object("extensions").object(name);
}

}  // namespace clmarshal::gltf
