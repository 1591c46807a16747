#include "transform.hpp"

#include <cmath>

namespace clmarshal::gltf {
namespace {

using detail::fail;

/// Leaves `into` as it is if the node has no such property.
void read_reals(const JsonObject& node, std::string_view key, std::span<double> into) {
    const std::span numbers = node.array(key);
    if (!numbers.empty() && numbers.size() != into.size())
        fail("$0.$1 has $2 numbers, not $3.", node.where(), key, numbers.size(), into.size());
    for (std::size_t k = 0; k < numbers.size(); ++k) {
        if (!numbers[k].is_number()) node.wrong(key, numbers[k], "a list of numbers");
        into[k] = numbers[k].get<double>();
    }
}

bool nearly_equal(double a, double b) { return std::abs(a - b) <= 1e-4 * std::max(1.0, std::abs(b)); }

}  // namespace

Matrix Pose::matrix() const {
    const auto [x, y, z, w] = rotation;
    // Dividing by the squared length keeps a rounded or quantized quaternion from scaling.
    const double length = x * x + y * y + z * z + w * w;
    const double s = length > 0 ? 2 / length : 0;
    // clang-format off
    Matrix m{1 - s * (y * y + z * z), s * (x * y + z * w),     s * (x * z - y * w),     0,
             s * (x * y - z * w),     1 - s * (x * x + z * z), s * (y * z + x * w),     0,
             s * (x * z + y * w),     s * (y * z - x * w),     1 - s * (x * x + y * y), 0,
             translation[0],          translation[1],          translation[2],          1};
    // clang-format on
    for (std::size_t at = 0; at < 12; ++at) m[at] *= scale[at / 4];
    return m;
}

Matrix multiply(const Matrix& a, const Matrix& b) {
    Matrix product{};
    for (std::size_t at = 0; at < product.size(); ++at) {
        for (std::size_t k = 0; k < 4; ++k) product[at] += a[4 * k + at % 4] * b[at / 4 * 4 + k];
    }
    return product;
}

Matrix local_matrix(const JsonObject& node) {
    Pose pose;
    read_reals(node, "translation", std::span(pose.translation).first(3));
    read_reals(node, "rotation", pose.rotation);
    read_reals(node, "scale", std::span(pose.scale).first(3));
    const Matrix posed = pose.matrix();
    Matrix matrix = posed;
    read_reals(node, "matrix", matrix);
    if (!node.has("matrix")) return matrix;
    if (posed != identity && !std::equal(posed.begin(), posed.end(), matrix.begin(), nearly_equal))
        fail("$0 has a matrix, and a translation, rotation or scale that disagrees with it. Keep one.",
             node.where());
    for (std::size_t at = 3; at < matrix.size(); at += 4) {
        if (!nearly_equal(matrix[at], identity[at]))
            fail("$0.matrix is not affine: its last row must be (0, 0, 0, 1). Matrices are column-major.",
                 node.where());
        matrix[at] = identity[at];
    }
    return matrix;
}

}  // namespace clmarshal::gltf
