// The format table: how a field is stored, what a kernel sees, and its GL and Vulkan twins.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "../base/error.hpp"

namespace clmarshal {

/// What a stored code means.
enum class Encoding : std::uint8_t {
    unorm,       ///< code / (2^bits - 1)
    snorm,       ///< max(code / (2^(bits - 1) - 1), -1)
    uscaled,     ///< an unsigned integer, read as a float
    sscaled,     ///< a signed integer, read as a float
    uint,        ///< an unsigned integer
    sint,        ///< a signed integer
    ieee,        ///< half, float or double
    fscaled,     ///< a double, read as a float
    fixed,       ///< signed 16.16
    ufloat,      ///< 5 exponent bits and no sign
    octahedral,  ///< a unit vector, folded into two snorm codes
    boolean,     ///< non-zero is true
    counter,     ///< a 32-bit word that is only added to and read, atomically
};

/// The component type of a decoded value.
enum class Scalar : std::uint8_t { u8, i8, u16, i16, u32, i32, u64, i64, f32, f64, boolean };

constexpr bool is_float(Scalar scalar) { return scalar == Scalar::f32 || scalar == Scalar::f64; }
constexpr bool is_signed_integer(Scalar scalar) {
    return scalar <= Scalar::i64 && static_cast<unsigned>(scalar) % 2 == 1;
}
constexpr unsigned size_of(Scalar scalar) {
    constexpr std::array<unsigned, 11> sizes{1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 1};
    return sizes[static_cast<std::size_t>(scalar)];
}
constexpr Scalar integer_scalar(unsigned bytes, bool is_signed) {
    const unsigned rank = bytes == 8 ? 3 : bytes / 2;
    return static_cast<Scalar>(2 * rank + (is_signed ? 1 : 0));
}

/// Where one stored code lies, in bits from the start of the field.
struct Channel {
    unsigned offset = 0;
    unsigned bits = 0;
};

struct FormatInfo {
    std::string name;
    Encoding encoding = Encoding::uint;
    Scalar scalar = Scalar::u32;    ///< what a kernel sees...
    unsigned components = 1;        ///< ...and how many of them
    unsigned size = 0;              ///< stored bytes
    unsigned alignment = 1;         ///< that of the component, or of the whole packed word
    std::vector<Channel> channels;  ///< x, y, z, w
    std::uint32_t gl_type = 0;      ///< 0 where GL has no such attribute
    std::uint32_t vk_format = 0;    ///< a VkFormat; 0 where Vulkan has none

    /// Whether x is not the first channel in memory, as in BGRA.
    bool swizzled() const { return channels.front().offset != 0; }
    /// Whether the channels are whole scalars of one size, in order.
    bool plain() const { return !swizzled() && channels.front().bits == 8 * alignment; }
};

namespace detail {

inline Scalar decoded_scalar(Encoding encoding, unsigned stored_bytes) {
    switch (encoding) {
        case Encoding::uint:
        case Encoding::counter: return integer_scalar(stored_bytes, false);
        case Encoding::sint: return integer_scalar(stored_bytes, true);
        case Encoding::ieee: return stored_bytes == 8 ? Scalar::f64 : Scalar::f32;
        case Encoding::boolean: return Scalar::boolean;
        default: return Scalar::f32;
    }
}

inline std::vector<FormatInfo> make_format_table() {
    enum Gl : std::uint32_t {
        none = 0,
        i8 = 0x1400,
        u8,
        i16,
        u16,
        i32,
        u32,
        f32,
        f64 = 0x140A,
        f16,
        fixed,
        u1010102 = 0x8368,
        i1010102 = 0x8D9F,
        f111110 = 0x8C3B,
    };
    using E = Encoding;

    // A family has one to four components. Vulkan numbers its members `vk` + `vk_steps`.
    struct Family {
        const char* name;
        Encoding encoding;
        unsigned bytes;
        Gl gl;
        std::uint32_t vk;
    };
    // clang-format off
    constexpr Family families[] = {
        {"unorm8", E::unorm, 1, u8, 9},        {"snorm8", E::snorm, 1, i8, 10},
        {"uscaled8", E::uscaled, 1, u8, 11},   {"sscaled8", E::sscaled, 1, i8, 12},
        {"uint8", E::uint, 1, u8, 13},         {"sint8", E::sint, 1, i8, 14},
        {"unorm16", E::unorm, 2, u16, 70},     {"snorm16", E::snorm, 2, i16, 71},
        {"uscaled16", E::uscaled, 2, u16, 72}, {"sscaled16", E::sscaled, 2, i16, 73},
        {"uint16", E::uint, 2, u16, 74},       {"sint16", E::sint, 2, i16, 75},
        {"float16", E::ieee, 2, f16, 76},      {"float32", E::ieee, 4, f32, 100},
        {"unorm32", E::unorm, 4, u32, 0},      {"snorm32", E::snorm, 4, i32, 0},
        {"uscaled32", E::uscaled, 4, u32, 0},  {"sscaled32", E::sscaled, 4, i32, 0},
        {"uint32", E::uint, 4, u32, 98},       {"sint32", E::sint, 4, i32, 99},
        {"fixed32", E::fixed, 4, fixed, 0},    {"float64", E::ieee, 8, f64, 112},
        {"uint64", E::uint, 8, none, 110},     {"sint64", E::sint, 8, none, 111},
        {"fscaled64", E::fscaled, 8, f64, 0},
    };
    // clang-format on

    std::vector<FormatInfo> table;
    const auto add = [&](std::string name, Encoding encoding, unsigned alignment,
                         std::vector<Channel> channels, Gl gl, std::uint32_t vk) {
        unsigned bits = 0;
        for (const Channel& channel : channels) bits += channel.bits;
        const auto components = static_cast<unsigned>(encoding == E::octahedral ? 3 : channels.size());
        table.push_back({std::move(name), encoding, decoded_scalar(encoding, alignment), components, bits / 8,
                         alignment, std::move(channels), gl, vk});
    };
    for (const Family& family : families) {
        std::vector<Channel> channels;
        for (unsigned c = 0; c < 4; ++c) {
            channels.push_back({8 * family.bytes * c, 8 * family.bytes});
            // Vulkan's BGR formats lie between its 8-bit RGB and RGBA ones.
            const unsigned vk_steps = family.bytes >= 4 ? 3 * c : 7 * (family.bytes == 1 && c == 3 ? 4 : c);
            add(c == 0 ? family.name : text("$0x$1", family.name, c + 1), family.encoding, family.bytes,
                channels, family.gl, family.vk == 0 ? 0 : family.vk + vk_steps);
        }
    }

    const std::vector<Channel> rgb10a2{{0, 10}, {10, 10}, {20, 10}, {30, 2}};
    const std::vector<Channel> bgr10a2{{20, 10}, {10, 10}, {0, 10}, {30, 2}};
    add("unorm10-10-10-2", E::unorm, 4, rgb10a2, u1010102, 64);
    add("snorm10-10-10-2", E::snorm, 4, rgb10a2, i1010102, 65);
    add("uscaled10-10-10-2", E::uscaled, 4, rgb10a2, u1010102, 66);
    add("sscaled10-10-10-2", E::sscaled, 4, rgb10a2, i1010102, 67);
    add("uint10-10-10-2", E::uint, 4, rgb10a2, none, 68);
    add("sint10-10-10-2", E::sint, 4, rgb10a2, none, 69);
    add("unorm10-10-10-2-bgra", E::unorm, 4, bgr10a2, u1010102, 58);
    add("snorm10-10-10-2-bgra", E::snorm, 4, bgr10a2, i1010102, 59);
    add("unorm8x4-bgra", E::unorm, 1, {{16, 8}, {8, 8}, {0, 8}, {24, 8}}, u8, 44);
    add("ufloat11-11-10", E::ufloat, 4, {{0, 11}, {11, 11}, {22, 10}}, f111110, 122);
    add("oct16", E::octahedral, 1, {{0, 8}, {8, 8}}, i8, 17);
    add("oct32", E::octahedral, 2, {{0, 16}, {16, 16}}, i16, 78);
    add("float32x4-wxyz", E::ieee, 4, {{32, 32}, {64, 32}, {96, 32}, {0, 32}}, none, 0);
    add("float64x4-wxyz", E::ieee, 8, {{64, 64}, {128, 64}, {192, 64}, {0, 64}}, none, 0);
    add("bool8", E::boolean, 1, {{0, 8}}, u8, 13);
    add("bool32", E::boolean, 4, {{0, 32}}, u32, 98);
    add("atomic-uint32", E::counter, 4, {{0, 32}}, none, 0);
    return table;
}

inline const std::vector<FormatInfo>& format_table() {
    static const std::vector<FormatInfo> table = make_format_table();
    return table;
}

/// A type's name from C, OpenCL or GLSL, such as `uchar4`, in our pattern. By spelling alone, `int32` would
/// be taken for `uint32`.
inline std::string respell_format(std::string_view name) {
    constexpr std::pair<std::string_view, std::string_view> twins[]{
        {"float", "float32"}, {"vec", "float32"}, {"double", "float64"}, {"dvec", "float64"},
        {"half", "float16"},  {"int", "sint32"},  {"ivec", "sint32"},    {"uint", "uint32"},
        {"uvec", "uint32"},   {"char", "sint8"},  {"uchar", "uint8"},    {"short", "sint16"},
        {"ushort", "uint16"}, {"long", "sint64"}, {"ulong", "uint64"},   {"bool", "bool8"}};
    for (const auto& [theirs, ours] : twins) {
        if (!name.starts_with(theirs)) continue;
        const std::string_view width = name.substr(theirs.size());
        if (width.empty()) return std::string(ours);
        if (width == "2" || width == "3" || width == "4") return text("$0x$1", ours, width);
    }
    if (name.ends_with("_t")) name.remove_suffix(2);
    if (name.starts_with("int")) return text("s$0", name);
    if (name.size() < 2 || name[1] < '1' || name[1] > '9') return std::string(name);
    return text("$0$1", name[0] == 'f' ? "float" : name[0] == 'u' ? "uint" : "sint", name.substr(1));
}

}  // namespace detail

/// A row of the format table, or none. Converts from a name such as "float32x3".
class Format {
public:
    Format() = default;
    explicit Format(const FormatInfo& row) : row_(&row) {}
    Format(const char* name) : Format(std::string_view(name)) {}
    Format(const std::string& name) : Format(std::string_view(name)) {}
    Format(std::string_view name) {
        for (const FormatInfo& row : detail::format_table()) {
            if (row.name == name) row_ = &row;
        }
        if (row_ != nullptr) return;
        std::vector<std::string> names;
        for (const FormatInfo& row : detail::format_table()) names.push_back(row.name);
        detail::fail("unknown format $0.$1", detail::quote(name),
                     detail::suggestion(detail::respell_format(name), names));
    }

    explicit operator bool() const { return row_ != nullptr; }
    const FormatInfo* operator->() const { return row_; }

    // Each shared library may have its own copy of the table.
    friend bool operator==(Format a, Format b) { return a.row_ == b.row_ || (a && b && a->name == b->name); }

private:
    const FormatInfo* row_ = nullptr;
};

inline std::vector<Format> all_formats() {
    return {detail::format_table().begin(), detail::format_table().end()};
}

namespace detail {

/// The format with `components` of a one-component format.
inline Format vector_format(Format component, std::size_t components) {
    return components == 1 ? component : Format(text("$0x$1", component->name, components));
}

/// The one-component format of a plain vector format. Any other is its own.
inline Format component_format(Format format) {
    for (const FormatInfo& row : format_table()) {
        if (format->plain() && row.components == 1 && row.encoding == format->encoding &&
            row.size == format->alignment)
            return Format(row);
    }
    return format;
}

/// The format that stores values of a scalar type as they are.
inline Format scalar_format(Scalar scalar, std::size_t components = 1) {
    const char* family = is_float(scalar) ? "float" : is_signed_integer(scalar) ? "sint" : "uint";
    return vector_format(text("$0$1", scalar == Scalar::boolean ? "bool" : family, 8 * size_of(scalar)),
                         components);
}

/// Whether the stored bytes are the value that a kernel sees.
inline bool stores_as_is(Format format) {
    return format == scalar_format(format->scalar, format->components);
}

inline bool is_half(Format format) { return format->encoding == Encoding::ieee && format->alignment == 2; }
inline bool is_double(Format format) { return format->scalar == Scalar::f64; }
inline bool needs_fp64(Format format) { return is_double(format) || format->encoding == Encoding::fscaled; }
inline bool is_counter(Format format) { return format->encoding == Encoding::counter; }

}  // namespace detail
}  // namespace clmarshal
