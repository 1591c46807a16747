// Which glTF extensions we can read.
#pragma once

#include "json.hpp"

namespace clmarshal::gltf {

inline constexpr std::string_view draco_extension = "KHR_draco_mesh_compression";
inline constexpr std::string_view meshopt_extension = "EXT_meshopt_compression";
/// The same with further codecs, which older releases of meshoptimizer lack.
inline constexpr std::string_view newer_meshopt_extension = "KHR_meshopt_compression";
inline constexpr std::string_view instancing_extension = "EXT_mesh_gpu_instancing";
inline constexpr std::string_view visibility_extension = "KHR_node_visibility";
inline constexpr std::string_view centre_extension = "CESIUM_RTC";

/// Refuses a file whose triangles depend on an extension that we lack.
void check_required_extensions(const JsonObject& root);

}  // namespace clmarshal::gltf
