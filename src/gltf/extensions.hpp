// Which glTF extensions we can read, and finding them.
#pragma once

#include <array>
#include <clmarshal/json/object.hpp>

namespace clmarshal::gltf {

using detail::JsonObject;

/// Their files can be read only if they have fallback data.
inline constexpr std::array meshopt_extensions{"EXT_meshopt_compression", "KHR_meshopt_compression"};

/// Refuses a file whose triangles depend on an extension that we lack.
void check_required_extensions(const JsonObject& root);

bool uses_extension(const JsonObject& root, std::string_view name);

/// The object of that name among the owner's extensions.
std::optional<JsonObject> extension(const JsonObject& owner, std::string_view name);

}  // namespace clmarshal::gltf
