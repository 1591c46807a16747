// How records are laid out in local memory when a work-group stages them.
#pragma once

#include <algorithm>
#include <array>

#include "../layout/members.hpp"

namespace clmarshal::detail {

/// Longer records would not stay in registers, and are accessed directly.
inline constexpr std::size_t longest_staged_record = 512;

/// Whether stores can go through a tile, which is written to memory in whole bytes.
inline bool stores_through_tile(const Layout& layout) {
    if (layout.stride > longest_staged_record) return false;
    const std::vector<std::uint8_t> stored = stored_bits(layout);
    return std::all_of(stored.begin(), stored.end(),
                       [](std::uint8_t bits) { return bits == 0 || bits == UINT8_MAX; });
}

/// Whether to skew a tile (see kernels/support/tile.cl) whose work-items take `bytes` bytes each.
inline bool wants_skew(std::size_t bytes) {
    constexpr std::size_t banks = 32;
    const auto conflicts = [&](std::size_t skew) {
        std::array<std::size_t, banks> hits{};
        for (std::size_t lane = 0; lane < banks; ++lane) {
            const std::size_t word = lane * bytes / 4;
            if (lane == 0 || word != (lane - 1) * bytes / 4) ++hits[(word + word / banks * skew) % banks];
        }
        return *std::max_element(hits.begin(), hits.end());
    };
    // Without a skew, aligned words are fetched up to four at a time.
    const std::size_t plain = conflicts(0) / divide_up(alignment_after(16, bytes), 4);
    return plain > 2 && conflicts(1) < plain;
}

/// The 16-byte units of local memory that hold `bytes` bytes of records.
inline std::size_t tile_quads(std::size_t bytes, bool skew) {
    const std::size_t words = divide_up(bytes, 4);
    return (words + (skew ? words / 32 : 0)) / 4 + 1;
}

}  // namespace clmarshal::detail
