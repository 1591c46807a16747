// Node transforms.
#pragma once

#include <array>

#include "json.hpp"

namespace clmarshal::gltf {

using Point = std::array<double, 3>;
/// By column, then row, and in double precision until a draw needs it.
using Matrix = std::array<std::array<double, 4>, 4>;

inline constexpr Matrix identity{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

struct Pose {
    std::array<double, 4> translation{};
    std::array<double, 4> rotation{0, 0, 0, 1};
    std::array<double, 4> scale{1, 1, 1, 0};

    Matrix matrix() const;
};

Matrix multiply(const Matrix& a, const Matrix& b);
Point moved(const Matrix& matrix, const Point& point);

/// Makes the last row exactly (0, 0, 0, 1), or throws if it is not nearly that. `name` starts the message.
void make_affine(Matrix& matrix, std::string_view name);

/// From the node's coordinates to its parent's.
Matrix local_matrix(const JsonObject& node);

/// For a node that is reached twice.
[[noreturn]] void fail_second_parent(const JsonObject& parent, std::size_t child);

}  // namespace clmarshal::gltf
