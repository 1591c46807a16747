// The GLB container.
#pragma once

#include <span>

namespace clmarshal::gltf {

struct Chunks {
    std::span<std::byte> json;
    std::span<std::byte> binary;
};

/// A file that is no GLB is all JSON.
Chunks split_container(std::span<std::byte> file);

}  // namespace clmarshal::gltf
