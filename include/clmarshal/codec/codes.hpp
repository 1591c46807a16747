// One stored code to and from a float. lower/codec.hpp gives the same bits on a device.
//
// Floats travel as their bits and are classified as integers, and the only arithmetic is a single
// correctly rounded operation, so -ffast-math has nothing to rearrange.
#pragma once

#include <algorithm>
#include <array>

#include "../base/bits.hpp"

namespace clmarshal::detail {

using FloatBits = std::uint32_t;

inline constexpr FloatBits float_sign = 0x80000000;
inline constexpr FloatBits float_infinity = 0x7F800000;
inline constexpr FloatBits quiet_nan = 0x7FC00000;  // NaNs are quietened as processors do it

constexpr FloatBits bits_of(float value) { return std::bit_cast<FloatBits>(value); }
constexpr float float_of(FloatBits bits) { return std::bit_cast<float>(bits); }
constexpr bool is_nan(FloatBits bits) { return (bits & ~float_sign) > float_infinity; }

/// value / 2^shift, rounded to nearest even.
constexpr std::uint64_t shift_rounding(std::uint64_t value, unsigned shift) {
    if (shift > 63) return 0;
    return (value + low_bits(shift - 1) + ((value >> shift) & 1U)) >> shift;
}

/// code / (2^bits - 1), as IEEE would divide. The quotient's binary digits are the code's, repeated.
constexpr FloatBits from_unorm(std::uint64_t code, unsigned bits) {
    const std::uint64_t digits = code * (~0ULL / low_bits(bits));
    return bits_of(static_cast<float>(digits) * 0x1p-64F);
}

constexpr FloatBits from_snorm(std::uint64_t code, unsigned bits) {
    const std::int64_t value = sign_extend(code, bits);
    const auto magnitude =
        std::min(static_cast<std::uint64_t>(value < 0 ? -value : value), low_bits(bits - 1));
    return from_unorm(magnitude, bits - 1) | (value < 0 ? float_sign : 0);
}

/// The float32 product value x scale, rounded to nearest even and clamped to -below..above. NaN gives 0.
constexpr std::uint32_t quantize(FloatBits value, float scale, std::uint64_t below, std::uint64_t above) {
    if (is_nan(value)) return 0;
    const FloatBits product = bits_of(float_of(std::min(value & ~float_sign, bits_of(0x1p33F))) * scale);
    const unsigned exponent = std::min(product >> 23U, 127U + 33U);
    const std::uint64_t significand = (product & 0x7FFFFFU) | 0x800000U;
    const std::uint64_t whole =
        exponent >= 150 ? significand << (exponent - 150) : shift_rounding(significand, 150 - exponent);
    return static_cast<std::uint32_t>((value & float_sign) != 0 ? 0 - std::min(whole, below)
                                                                : std::min(whole, above));
}

constexpr std::uint32_t to_unorm(FloatBits value, unsigned bits) {
    return quantize(value, static_cast<float>(low_bits(bits)), 0, low_bits(bits));
}

constexpr std::uint32_t to_snorm(FloatBits value, unsigned bits) {
    const std::uint64_t limit = low_bits(bits - 1);
    return quantize(value, static_cast<float>(limit), limit, limit);
}

constexpr std::uint32_t to_signed(FloatBits value, float scale, unsigned bits) {
    return quantize(value, scale, low_bits(bits - 1) + 1, low_bits(bits - 1));
}

/// A non-negative float with 5 exponent bits: half without its sign, and the 11 and 10-bit floats.
constexpr FloatBits from_small_float(std::uint32_t code, unsigned mantissa_bits) {
    const std::uint32_t half = code << (10 - mantissa_bits);
    if (half < 0x400) return bits_of(static_cast<float>(half) * 0x1p-24F);
    if (half < 0x7C00) return (half << 13U) + (112U << 23U);
    return half << 13U | (half == 0x7C00 ? float_infinity : quiet_nan);
}

/// Rounds to nearest even and overflows to infinity.
constexpr std::uint32_t to_small_float(FloatBits magnitude, unsigned mantissa_bits) {
    const std::uint32_t infinity = 31U << mantissa_bits;
    if (magnitude > float_infinity)
        return infinity | ((magnitude | quiet_nan) & 0x7FFFFFU) >> (23 - mantissa_bits);
    const unsigned exponent = magnitude >> 23U;
    const std::uint64_t code =
        exponent > 112 ? shift_rounding(magnitude - (112U << 23U), 23 - mantissa_bits)
                       : shift_rounding((magnitude & 0x7FFFFFU) | 0x800000U, 136 - mantissa_bits - exponent);
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(code, infinity));
}

constexpr FloatBits from_half(std::uint32_t code) {
    return from_small_float(code & 0x7FFFU, 10) | (code & 0x8000U) << 16U;
}

constexpr std::uint32_t to_half(FloatBits value) {
    return to_small_float(value & ~float_sign, 10) | (value & float_sign) >> 16U;
}

constexpr FloatBits from_bfloat(std::uint32_t code) { return code << 16U; }

/// Rounds to nearest even and overflows to infinity.
constexpr std::uint32_t to_bfloat(FloatBits value) {
    return is_nan(value) ? (value | quiet_nan) >> 16U : static_cast<std::uint32_t>(shift_rounding(value, 16));
}

/// As GL has it: negatives become 0, and finite values never round up to infinity.
constexpr std::uint32_t to_ufloat(FloatBits value, unsigned bits) {
    if (!is_nan(value) && (value & float_sign) != 0) return 0;
    const std::uint32_t code = to_small_float(value & ~float_sign, bits - 5);
    return value < float_infinity ? std::min(code, (31U << (bits - 5)) - 1) : code;
}

inline std::array<FloatBits, 3> from_octahedral(std::uint64_t code_x, std::uint64_t code_y, unsigned bits) {
    float x = float_of(from_snorm(code_x, bits));
    float y = float_of(from_snorm(code_y, bits));
    const float z = 1 - __builtin_fabsf(x) - __builtin_fabsf(y);
    const float fold = std::max(-z, 0.0F);
    x += x < 0 ? fold : -fold;
    y += y < 0 ? fold : -fold;
    const float length = __builtin_sqrtf(x * x + y * y + z * z);
    return {bits_of(x / length), bits_of(y / length), bits_of(z / length)};
}

/// Any length will do. A zero or non-finite vector gives +z.
constexpr std::array<std::uint32_t, 2> to_octahedral(std::array<FloatBits, 3> vector, unsigned bits) {
    const FloatBits largest =
        std::max(vector[0] & ~float_sign, std::max(vector[1] & ~float_sign, vector[2] & ~float_sign));
    if (largest < 0x800000U || largest >= float_infinity) return {0, 0};
    const auto on_scale = [&](std::size_t c) -> std::uint64_t {
        const unsigned exponent = (vector[c] & ~float_sign) >> 23U;
        return exponent == 0
                   ? 0
                   : ((vector[c] & 0x7FFFFFU) | 0x800000U) >> std::min((largest >> 23U) - exponent, 31U);
    };
    const std::uint64_t sum = on_scale(0) + on_scale(1) + on_scale(2);
    const std::uint64_t limit = low_bits(bits - 1);
    const auto share = [&](std::size_t c) { return (2 * on_scale(c) * limit + sum) / (2 * sum); };
    const auto code = [&](std::size_t c) {
        const std::uint64_t magnitude = vector[2] > float_sign ? limit - share(1 - c) : share(c);
        return static_cast<std::uint32_t>((vector[c] & float_sign) != 0 ? 0 - magnitude : magnitude);
    };
    return {code(0), code(1)};
}

}  // namespace clmarshal::detail
