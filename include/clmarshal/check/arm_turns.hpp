// A union holds one arm at a time, so the records of a self-test take turns with its arms.
#pragma once

#include "../layout/members.hpp"

namespace clmarshal::detail {

/// For each of the leaves, the turn in which it is written: the first in which no other has any of its bits.
inline std::vector<std::size_t> arm_turns(const std::vector<Member>& leaves, std::size_t stride) {
    std::vector<std::vector<std::uint8_t>> taken;  // for each turn, the bits of each byte
    std::vector<std::size_t> turns;
    for (const Member& leaf : leaves) {
        std::size_t& turn = turns.emplace_back(0);
        if (!leaf.in_union()) continue;
        for (; turn < taken.size(); ++turn) {
            bool vacant = true;
            for_each_byte(leaf, [&](std::size_t at, std::uint8_t bits) {
                vacant = vacant && (taken[turn][at] & bits) == 0;
            });
            if (vacant) break;
        }
        if (turn == taken.size()) taken.emplace_back(stride);
        for_each_byte(leaf, [&](std::size_t at, std::uint8_t bits) { taken[turn][at] |= bits; });
    }
    return turns;
}

inline std::size_t turn_count(const std::vector<std::size_t>& turns) {
    return turns.empty() ? 1 : *std::max_element(turns.begin(), turns.end()) + 1;
}

/// The records that a self-test needs to see each bit both ways, and each arm.
inline std::size_t fewest_probe_records(const Layout& layout) {
    return has_unions(layout) ? round_up(turn_count(arm_turns(leaves(layout), layout.stride)), 2) : 2;
}

}  // namespace clmarshal::detail
