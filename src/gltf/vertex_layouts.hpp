#pragma once

#include <clmarshal/source.hpp>

#include "document.hpp"

namespace clmarshal::gltf {

/// The distinct ways in which the file's meshes store vertex attributes. Interleaved ones share a layout.
std::vector<Layout> vertex_layouts(Document& document);

}  // namespace clmarshal::gltf
