#include "extensions.hpp"

namespace clmarshal::gltf {
namespace {

using util::fail;
using util::quote;

bool can_honour(std::string_view name) {
    constexpr std::array<std::string_view, 7> read{
        "KHR_mesh_quantization", draco_extension,      meshopt_extension, newer_meshopt_extension,
        instancing_extension,    visibility_extension, centre_extension};
    if (std::ranges::count(read, name) != 0) return true;
    // After the vendor comes the subject.
    const std::string_view subject = name.substr(name.find('_') + 1);
    for (const char* appearance : {"materials_", "texture_", "lights_", "techniques_", "animation_", "xmp"}) {
        if (subject.starts_with(appearance)) return !subject.ends_with("_displacement");
    }
    return subject == "node_selectability" || subject == "node_hoverability";
}

}  // namespace

void check_required_extensions(const JsonObject& root) {
    for (const std::string_view name : root.strings("extensionsRequired")) {
        if (!can_honour(name))
            fail("extensionsRequired lists $0, which is not supported. Export the file without it.",
                 quote(name));
    }
}

}  // namespace clmarshal::gltf
