// The host codec: one field's bytes to and from the value that a kernel sees.
#pragma once

#include <cstring>

#include "../layout/format.hpp"
#include "codes.hpp"

namespace clmarshal::detail {

/// x, y, z and w of a decoded value: floats as their bits, signed integers sign-extended.
using Components = std::array<std::uint64_t, 4>;

inline std::uint64_t read_channel(const std::byte* field, Channel channel) {
    std::uint64_t word = 0;
    std::memcpy(&word, field + channel.offset / 8, divide_up(channel.offset % 8 + channel.bits, 8));
    return (word >> (channel.offset % 8)) & low_bits(channel.bits);
}

inline void write_channel(std::byte* field, Channel channel, std::uint64_t code) {
    const std::size_t bytes = divide_up(channel.offset % 8 + channel.bits, 8);
    const std::uint64_t mask = low_bits(channel.bits) << (channel.offset % 8);
    std::uint64_t word = 0;
    std::memcpy(&word, field + channel.offset / 8, bytes);
    word = (word & ~mask) | ((code << (channel.offset % 8)) & mask);
    std::memcpy(field + channel.offset / 8, &word, bytes);
}

inline std::uint64_t clamp_integer(std::uint64_t value, bool is_signed, unsigned to_bits, bool to_signed) {
    const std::uint64_t largest = low_bits(to_signed ? to_bits - 1 : to_bits);
    if (!is_signed || static_cast<std::int64_t>(value) >= 0) return std::min(value, largest);
    return to_signed ? std::max(value, ~largest) : 0;
}

/// Rounds to nearest even and saturates. NaN gives 0.
inline std::uint64_t double_to_integer(std::uint64_t bits, Scalar to) {
    const std::uint64_t magnitude = bits & low_bits(63);
    if (magnitude > 0x7FFULL << 52U) return 0;
    const auto exponent = static_cast<unsigned>(magnitude >> 52U);
    const std::uint64_t significand = (bits & low_bits(52)) | 1ULL << 52U;
    std::uint64_t whole = ~0ULL;
    if (exponent < 1075) {
        whole = shift_rounding(significand, 1075 - exponent);
    } else if (exponent < 1023 + 64) {
        whole = significand << (exponent - 1075);
    }
    const bool negative = bits != magnitude;
    return clamp_integer(negative ? 0 - std::min<std::uint64_t>(whole, 1ULL << 63U) : whole, negative,
                         8 * size_of(to), is_signed_integer(to));
}

/// One component as another scalar type. Integers saturate, and floats round to nearest even.
inline std::uint64_t cast_component(std::uint64_t value, Scalar from, Scalar to) {
    if (from == to) return value;
    if (to == Scalar::boolean)
        return (value & low_bits(is_float(from) ? 8 * size_of(from) - 1 : 64)) != 0 ? 1 : 0;
    if (is_float(from)) {
        if (from == Scalar::f32)
            value =
                std::bit_cast<std::uint64_t>(static_cast<double>(float_of(static_cast<FloatBits>(value))));
        if (to == Scalar::f32) return bits_of(static_cast<float>(std::bit_cast<double>(value)));
        return to == Scalar::f64 ? value : double_to_integer(value, to);
    }
    const bool is_signed = is_signed_integer(from);
    const auto as_signed = static_cast<std::int64_t>(value);
    if (to == Scalar::f32)
        return bits_of(is_signed ? static_cast<float>(as_signed) : static_cast<float>(value));
    if (to == Scalar::f64) {
        return std::bit_cast<std::uint64_t>(is_signed ? static_cast<double>(as_signed)
                                                      : static_cast<double>(value));
    }
    return clamp_integer(value, is_signed, 8 * size_of(to), is_signed_integer(to));
}

/// A value with `count` components of type `from`, as `to`. Missing components are (0, 0, 0, 1), as in GL.
inline Components cast_value(const Components& value, Scalar from, unsigned count, Scalar to) {
    Components out{0, 0, 0, cast_component(1, Scalar::u8, to)};
    for (unsigned c = 0; c < count; ++c) out[c] = cast_component(value[c], from, to);
    return out;
}

inline std::uint64_t decode_channel(Encoding encoding, unsigned bits, std::uint64_t code) {
    const auto low = static_cast<std::uint32_t>(code);
    switch (encoding) {
        case Encoding::unorm: return from_unorm(code, bits);
        case Encoding::snorm: return from_snorm(code, bits);
        case Encoding::uscaled: return bits_of(static_cast<float>(code));
        case Encoding::sscaled: return bits_of(static_cast<float>(sign_extend(code, bits)));
        case Encoding::fixed: return bits_of(static_cast<float>(sign_extend(code, bits)) * 0x1p-16F);
        case Encoding::sint: return static_cast<std::uint64_t>(sign_extend(code, bits));
        case Encoding::ieee: return bits == 16 ? from_half(low) : code;
        case Encoding::fscaled: return cast_component(code, Scalar::f64, Scalar::f32);
        case Encoding::ufloat: return from_small_float(low, bits - 5);
        case Encoding::bfloat: return from_bfloat(low);
        case Encoding::boolean: return code != 0 ? 1 : 0;
        default: return code;
    }
}

inline std::uint64_t encode_channel(Encoding encoding, unsigned bits, std::uint64_t value) {
    const auto number = static_cast<FloatBits>(value);
    switch (encoding) {
        case Encoding::unorm: return to_unorm(number, bits);
        case Encoding::snorm: return to_snorm(number, bits);
        case Encoding::uscaled: return quantize(number, 1, 0, low_bits(bits));
        case Encoding::sscaled: return to_signed(number, 1, bits);
        case Encoding::fixed: return to_signed(number, 65536, bits);
        case Encoding::uint: return clamp_integer(value, false, bits, false);
        case Encoding::sint: return clamp_integer(value, true, bits, true);
        case Encoding::ieee: return bits == 16 ? to_half(number) : value;
        case Encoding::fscaled: return cast_component(value, Scalar::f32, Scalar::f64);
        case Encoding::ufloat: return to_ufloat(number, bits);
        case Encoding::bfloat: return to_bfloat(number);
        default: return value;
    }
}

/// Reads format->size bytes, at any alignment.
inline Components decode(Format format, const std::byte* field) {
    const std::vector<Channel>& channels = format->channels;
    if (format->encoding == Encoding::octahedral) {
        const auto v = from_octahedral(read_channel(field, channels[0]), read_channel(field, channels[1]),
                                       channels[0].bits);
        return {v[0], v[1], v[2], 0};
    }
    Components value{};
    for (std::size_t c = 0; c < channels.size(); ++c) {
        value[c] = decode_channel(format->encoding, channels[c].bits, read_channel(field, channels[c]));
    }
    return value;
}

/// Writes the format's bits in format->size bytes, at any alignment.
inline void encode(Format format, Components value, std::byte* field) {
    const std::vector<Channel>& channels = format->channels;
    if (format->encoding == Encoding::octahedral) {
        const auto low = [&](std::size_t c) { return static_cast<FloatBits>(value[c]); };
        const auto codes = to_octahedral({low(0), low(1), low(2)}, channels[0].bits);
        value = {codes[0], codes[1], 0, 0};
    }
    for (std::size_t c = 0; c < channels.size(); ++c) {
        write_channel(field, channels[c], encode_channel(format->encoding, channels[c].bits, value[c]));
    }
}

}  // namespace clmarshal::detail

namespace clmarshal {

/// Stores one value again in another format, as convert() would. The two places hold from->size and to->size
/// bytes.
inline void transcode(Format from, const std::byte* source, Format to, std::byte* destination) {
    using namespace detail;
    if (from == to && !splits_bytes(to)) {
        std::memcpy(destination, source, to->size);
    } else {
        encode(to, cast_value(decode(from, source), from->scalar, from->components, to->scalar), destination);
    }
}

}  // namespace clmarshal
