#pragma once

#include <optional>

#include "../device/api.hpp"

namespace clmarshal {

/// The work-items of a launch, along one to three axes: `Grid(640, 480)`, or `Grid(640, 480).in_groups_of(16,
/// 16)`.
struct Grid {
    using Sizes = std::array<std::size_t, 3>;

    Grid(std::size_t x) : items{x, 1, 1} {}
    Grid(std::size_t x, std::size_t y) : axes(2), items{x, y, 1} {}
    Grid(std::size_t x, std::size_t y, std::size_t z) : axes(3), items{x, y, z} {}

    /// The same work-items in groups of this size, which must divide them.
    [[nodiscard]] Grid in_groups_of(std::size_t x, std::size_t y = 1, std::size_t z = 1) const {
        Grid grouped = *this;
        grouped.group = {x, y, z};
        return grouped;
    }

    cl_uint axes = 1;
    Sizes items;
    std::optional<Sizes> group{};
};

}  // namespace clmarshal
