// Rules about triangles and matrices that need no device.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "error.hpp"

namespace clmarshal {

/// Strips and fans give their corners in glTF's order.
enum class Topology : std::uint8_t { list, strip, fan };

/// The whole triangles that so many indices, or vertices without indices, make.
constexpr std::size_t triangle_count(Topology topology, std::size_t corners) {
    return topology == Topology::list ? corners / 3 : corners - std::min<std::size_t>(corners, 2);
}

/// Throws unless the last row of a 4 x 4 matrix, indexed by column and then row, is (0, 0, 0, 1), as far as
/// numbers that were saved rounded can be. `name` is called only then, and gives the start of the message.
template <class Matrix, class Name>
void require_affine(const Matrix& m, Name name) {
    for (std::size_t column = 0; column < 4; ++column) {
        const double error = static_cast<double>(m[column][3]) - (column == 3 ? 1 : 0);
        if (error < -1e-4 || error > 1e-4)
            detail::fail("$0 is not affine: its last row must be (0, 0, 0, 1). Matrices are column-major.",
                         name());
    }
}

namespace detail {

/// Whether the matrix turns a triangle's front into its back.
template <class Matrix>
bool mirrors(const Matrix& m) {
    double determinant = 0;
    for (std::size_t k = 0; k < 3; ++k) {
        const std::size_t i = (k + 1) % 3;
        const std::size_t j = (k + 2) % 3;
        determinant +=
            double{m[0][k]} * (double{m[1][i]} * double{m[2][j]} - double{m[1][j]} * double{m[2][i]});
    }
    return determinant < 0;
}

}  // namespace detail
}  // namespace clmarshal
