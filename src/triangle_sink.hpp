// Measuring captured triangles, and writing them as binary STL.
#pragma once

#include <cmath>

#include "scene_capture.hpp"

namespace clmarshal::cli {

struct Measures {
    std::size_t triangles = 0;
    gltf::Point min{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    gltf::Point max{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    double area = 0;
};

struct StlOptions {
    std::filesystem::path path;  ///< empty for no STL
    gltf::Point origin{};        ///< the point of the world that becomes the STL's (0, 0, 0)
    bool allow_rounding = false;
};

class TriangleSink {
public:
    TriangleSink(StlOptions options, std::size_t triangles);

    void add(std::span<const Piece> batch);
    const Measures& measures() const { return measures_; }

    /// Replaces the output, or throws if its floats have lost a primitive's shape.
    void finish(gltf::Notes& notes);

private:
    /// `facets` is null, or has room for the piece.
    void add(const Piece& piece, std::byte* facets);

    StlOptions options_;
    std::optional<OutputFile> stl_;
    std::vector<std::byte> facets_;
    Measures measures_;
    /// The first primitive that loses its shape, and where it is.
    std::optional<std::pair<std::string, gltf::Point>> lost_;
};

}  // namespace clmarshal::cli
