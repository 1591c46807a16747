#include "transform.hpp"

#include <bit>
#include <clmarshal/util.hpp>
#include <cmath>

namespace clmarshal::gltf {
namespace {

using util::fail;

bool nearly_equal(const Matrix& a, const Matrix& b) {
    const auto near = [](double x, double y) { return std::abs(x - y) <= 1e-4 * std::max(1.0, std::abs(y)); };
    return std::ranges::equal(a, b,
                              [&](const auto& x, const auto& y) { return std::ranges::equal(x, y, near); });
}

}  // namespace

Matrix Pose::matrix() const {
    const auto [x, y, z, w] = rotation;
    // Dividing by the squared length keeps a rounded or quantized quaternion from scaling.
    const double length = x * x + y * y + z * z + w * w;
    const double s = length > 0 ? 2 / length : 0;
    // clang-format off
    Matrix m{{{1 - s * (y * y + z * z), s * (x * y + z * w),     s * (x * z - y * w),     0},
              {s * (x * y - z * w),     1 - s * (x * x + z * z), s * (y * z + x * w),     0},
              {s * (x * z + y * w),     s * (y * z - x * w),     1 - s * (x * x + y * y), 0},
              {translation[0],          translation[1],          translation[2],          1}}};
    // clang-format on
    for (std::size_t at = 0; at < 12; ++at) m[at / 4][at % 4] *= scale[at / 4];
    return m;
}

Matrix multiply(const Matrix& a, const Matrix& b) {
    Matrix product{};
    for (std::size_t column = 0; column < 4; ++column) {
        for (std::size_t k = 0; k < 4; ++k) {
            for (std::size_t row = 0; row < 4; ++row) product[column][row] += a[k][row] * b[column][k];
        }
    }
    return product;
}

Point moved(const Matrix& matrix, const Point& point) {
    Point result{};
    for (std::size_t row = 0; row < 3; ++row)
        result[row] = matrix[0][row] * point[0] + matrix[1][row] * point[1] + matrix[2][row] * point[2] +
                      matrix[3][row];
    return result;
}

void make_affine(Matrix& matrix, std::string_view name) {
    require_affine(matrix, [name] { return name; });
    for (std::size_t column = 0; column < 4; ++column) matrix[column][3] = identity[column][3];
}

Matrix local_matrix(const JsonObject& node) {
    Pose pose;
    node.read_reals("translation", std::span(pose.translation).first(3));
    node.read_reals("rotation", pose.rotation);
    node.read_reals("scale", std::span(pose.scale).first(3));
    const Matrix posed = pose.matrix();
    if (!node.has("matrix")) return posed;
    auto numbers = std::bit_cast<std::array<double, 16>>(posed);
    node.read_reals("matrix", numbers);
    auto matrix = std::bit_cast<Matrix>(numbers);
    if (posed != identity && !nearly_equal(posed, matrix))
        fail("$0 has a matrix, and a translation, rotation or scale that disagrees with it. Keep one.",
             node.where());
    make_affine(matrix, node.where() + ".matrix");
    return matrix;
}

void fail_second_parent(const JsonObject& parent, std::size_t child) {
    fail(
        "$0 refers to nodes[$1], which already has its place. Nodes must form a tree, with no cycle and no "
        "second parent.",
        parent.where(), child);
}

}  // namespace clmarshal::gltf
