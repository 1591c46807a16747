#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

namespace clmarshal::detail {

static_assert(std::endian::native == std::endian::little, "clmarshal needs a little-endian host.");

constexpr std::uint64_t low_bits(unsigned count) { return count >= 64 ? ~0ULL : (1ULL << count) - 1; }

constexpr std::int64_t sign_extend(std::uint64_t code, unsigned bits) {
    return static_cast<std::int64_t>(code << (64 - bits)) >> (64 - bits);
}

constexpr std::size_t divide_up(std::size_t value, std::size_t step) { return (value + step - 1) / step; }
constexpr std::size_t round_up(std::size_t value, std::size_t step) { return divide_up(value, step) * step; }

/// The alignment that is left after moving an `alignment`-aligned address by any multiple of `step`.
constexpr std::size_t alignment_after(std::size_t alignment, std::size_t step) {
    return std::size_t{1} << std::countr_zero(alignment | step);
}

inline bool spans_overlap(std::span<const std::byte> a, std::span<const std::byte> b) {
    const auto start_a = reinterpret_cast<std::uintptr_t>(a.data());
    const auto start_b = reinterpret_cast<std::uintptr_t>(b.data());
    return !a.empty() && !b.empty() && start_a < start_b + b.size() && start_b < start_a + a.size();
}

}  // namespace clmarshal::detail
