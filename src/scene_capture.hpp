// Runs triangle capture over a whole glTF scene.
#pragma once

#include <clmarshal/bulk/capture.hpp>

#include "gltf/scene.hpp"

namespace clmarshal::cli {

/// Gives `consume` the scene's world-space triangles in file order, a bounded batch at a time. There is one
/// wait for each batch, and one compile for each position format.
void capture_scene(const cl::Device& device, const gltf::Document& document, const gltf::Scene& scene,
                   const std::function<void(std::span<const Triangle>)>& consume);

}  // namespace clmarshal::cli
