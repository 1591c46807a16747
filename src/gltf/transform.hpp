// Node transforms.
#pragma once

#include <array>

#include "document.hpp"

namespace clmarshal::gltf {

/// Column-major, in double precision until a draw needs it.
using Matrix = std::array<double, 16>;

inline constexpr Matrix identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

struct Pose {
    std::array<double, 4> translation{};
    std::array<double, 4> rotation{0, 0, 0, 1};
    std::array<double, 4> scale{1, 1, 1, 0};

    Matrix matrix() const;
};

Matrix multiply(const Matrix& a, const Matrix& b);

/// From the node's coordinates to its parent's.
Matrix local_matrix(const JsonObject& node);

}  // namespace clmarshal::gltf
