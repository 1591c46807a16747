// Buffer views that meshoptimizer has compressed.
#pragma once

#include "buffers.hpp"

namespace clmarshal::gltf {

/// The extension that describes the view's compressed data, if it is to be decoded from that.
std::optional<JsonObject> meshopt_of(const Buffers& buffers, const JsonObject& view);

/// The bytes that it declares, once decoded.
std::size_t meshopt_size(const JsonObject& compressed);

Range decode_meshopt(Buffers& buffers, const JsonObject& compressed);

}  // namespace clmarshal::gltf
