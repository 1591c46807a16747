// Runs triangle capture over a whole glTF scene.
#pragma once

#include <clmarshal/clmarshal.hpp>

#include "gltf/scene.hpp"

namespace clmarshal::cli {

/// Triangles of one primitive. Floats are too coarse far from the origin, so in the world each corner is at
/// `origin` plus its own position.
struct Piece {
    const gltf::Primitive* primitive;
    gltf::Point origin;
    std::span<const Triangle> triangles;
};

/// Gives `consume` the scene's triangles in file order, a bounded batch at a time. There is one wait for each
/// batch, and one compile for each format.
void capture_scene(const cl::CommandQueue& queue, const gltf::Scene& scene,
                   const std::function<void(std::span<const Piece>)>& consume);

}  // namespace clmarshal::cli
