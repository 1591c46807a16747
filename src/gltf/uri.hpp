// The URIs of glTF buffers.
#pragma once

#include <string>
#include <vector>

namespace clmarshal::gltf {

/// Decodes %20 and the like.
std::string unescape(const std::string& uri);

std::vector<std::byte> decode_data_uri(const std::string& escaped);

}  // namespace clmarshal::gltf
