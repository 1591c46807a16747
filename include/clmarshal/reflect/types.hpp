// Member types: tight vectors and matrices, and compact values that hold exactly their bits.
#pragma once

#include "../codec/codec.hpp"

namespace clmarshal {

/// N values with no padding, aligned as one of them.
template <class T, std::size_t N>
struct vec;

template <class T>
struct vec<T, 2> {
    T x, y;
    constexpr T& operator[](std::size_t i) { return i == 0 ? x : y; }
    constexpr const T& operator[](std::size_t i) const { return i == 0 ? x : y; }
    bool operator==(const vec&) const = default;
};

template <class T>
struct vec<T, 3> {
    T x, y, z;
    constexpr T& operator[](std::size_t i) { return i == 0 ? x : i == 1 ? y : z; }
    constexpr const T& operator[](std::size_t i) const { return i == 0 ? x : i == 1 ? y : z; }
    bool operator==(const vec&) const = default;
};

template <class T>
struct vec<T, 4> {
    T x, y, z, w;
    constexpr T& operator[](std::size_t i) { return i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }
    constexpr const T& operator[](std::size_t i) const { return i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }
    bool operator==(const vec&) const = default;
};

using vec2 = vec<float, 2>;
using vec3 = vec<float, 3>;
using vec4 = vec<float, 4>;
using ivec2 = vec<std::int32_t, 2>;
using ivec3 = vec<std::int32_t, 3>;
using ivec4 = vec<std::int32_t, 4>;
using uvec2 = vec<std::uint32_t, 2>;
using uvec3 = vec<std::uint32_t, 3>;
using uvec4 = vec<std::uint32_t, 4>;
using u8vec2 = vec<std::uint8_t, 2>;
using u8vec3 = vec<std::uint8_t, 3>;
using u8vec4 = vec<std::uint8_t, 4>;
using u16vec2 = vec<std::uint16_t, 2>;
using u16vec3 = vec<std::uint16_t, 3>;
using u16vec4 = vec<std::uint16_t, 4>;

/// Column-major, with tight columns.
template <class T, std::size_t Columns, std::size_t Rows = Columns>
struct mat {
    vec<T, Rows> columns[Columns];

    static constexpr mat identity() {
        mat m{};
        for (std::size_t i = 0; i < std::min(Columns, Rows); ++i) m.columns[i][i] = T(1);
        return m;
    }
    constexpr vec<T, Rows>& operator[](std::size_t column) { return columns[column]; }
    constexpr const vec<T, Rows>& operator[](std::size_t column) const { return columns[column]; }
    bool operator==(const mat&) const = default;
};

using mat2 = mat<float, 2>;
using mat3 = mat<float, 3>;
using mat4 = mat<float, 4>;

namespace detail {

template <std::size_t Size>
struct FormatName {
    char letters[Size]{};
    constexpr FormatName(const char (&name)[Size]) { std::copy_n(name, Size, letters); }
};

}  // namespace detail

/// A float, stored in fewer bits.
template <detail::FormatName Name, class Bits, Encoding How>
struct compact_scalar {
    static constexpr const char* format_name = Name.letters;
    Bits bits;

    compact_scalar() = default;
    constexpr compact_scalar(float value) : bits(static_cast<Bits>(code_of(detail::bits_of(value)))) {}
    constexpr operator float() const {
        if constexpr (How == Encoding::unorm) return detail::float_of(detail::from_unorm(bits, width));
        if constexpr (How == Encoding::snorm)
            return detail::float_of(detail::from_snorm(static_cast<std::uint64_t>(bits), width));
        if constexpr (How == Encoding::ieee) return detail::float_of(detail::from_half(bits));
        if constexpr (How == Encoding::bfloat) return detail::float_of(detail::from_bfloat(bits));
    }

private:
    static constexpr unsigned width = 8 * sizeof(Bits);
    static constexpr std::uint32_t code_of(detail::FloatBits value) {
        if constexpr (How == Encoding::unorm) return detail::to_unorm(value, width);
        if constexpr (How == Encoding::snorm) return detail::to_snorm(value, width);
        if constexpr (How == Encoding::ieee) return detail::to_half(value);
        if constexpr (How == Encoding::bfloat) return detail::to_bfloat(value);
    }
};

using half = compact_scalar<"float16", std::uint16_t, Encoding::ieee>;
using bfloat16 = compact_scalar<"bfloat16", std::uint16_t, Encoding::bfloat>;
using unorm8 = compact_scalar<"unorm8", std::uint8_t, Encoding::unorm>;
using unorm16 = compact_scalar<"unorm16", std::uint16_t, Encoding::unorm>;
using snorm8 = compact_scalar<"snorm8", std::int8_t, Encoding::snorm>;
using snorm16 = compact_scalar<"snorm16", std::int16_t, Encoding::snorm>;

/// N floats, stored in one word.
template <detail::FormatName Name, class Bits, std::size_t N>
struct compact_vector {
    static constexpr const char* format_name = Name.letters;
    Bits bits;

    compact_vector() = default;
    compact_vector(const vec<float, N>& value) : bits() {
        detail::Components components{};
        for (std::size_t c = 0; c < N; ++c) components[c] = detail::bits_of(value[c]);
        detail::encode(format(), components, reinterpret_cast<std::byte*>(&bits));
    }
    operator vec<float, N>() const {
        const detail::Components components =
            detail::decode(format(), reinterpret_cast<const std::byte*>(&bits));
        vec<float, N> value{};
        for (std::size_t c = 0; c < N; ++c)
            value[c] = detail::float_of(static_cast<detail::FloatBits>(components[c]));
        return value;
    }
    bool operator==(const compact_vector&) const = default;

private:
    static Format format() {
        static const Format row(format_name);
        return row;
    }
};

using unorm10_10_10_2 = compact_vector<"unorm10-10-10-2", std::uint32_t, 4>;
using snorm10_10_10_2 = compact_vector<"snorm10-10-10-2", std::uint32_t, 4>;
using bgra8 = compact_vector<"unorm8x4-bgra", std::uint32_t, 4>;
using ufloat11_11_10 = compact_vector<"ufloat11-11-10", std::uint32_t, 3>;
using oct16 = compact_vector<"oct16", std::uint16_t, 3>;
using oct32 = compact_vector<"oct32", std::uint32_t, 3>;

/// A counter. Kernels add to it and read it; whole-record loads and stores leave it alone.
struct atomic_u32 {
    static constexpr const char* format_name = "atomic-uint32";
    std::uint32_t value;
    constexpr operator std::uint32_t() const { return value; }
};

}  // namespace clmarshal
