// The rows of the format table, and finding one by name.
#pragma once

#include "format.hpp"

namespace clmarshal {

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
        {"fscaled64", E::fscaled, 8, f64, 0},  {"bfloat16", E::bfloat, 2, none, 0},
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
    add("uint4x2", E::uint, 1, {{0, 4}, {4, 4}}, none, 0);
    add("sint4x2", E::sint, 1, {{0, 4}, {4, 4}}, none, 0);
    add("bool8", E::boolean, 1, {{0, 8}}, u8, 13);
    add("bool32", E::boolean, 4, {{0, 32}}, u32, 98);
    add("atomic-uint32", E::counter, 4, {{0, 32}}, none, 0);
    return table;
}

CLMARSHAL_FUNCTION const std::vector<FormatInfo>& format_table() {
    static const std::vector<FormatInfo> table = make_format_table();
    return table;
}

/// `ubits24`, `sbits5@3` for one that starts at bit 3, and `bool1`.
inline const std::vector<FormatInfo>& bit_field_table() {
    static const std::vector<FormatInfo> table = [] {
        std::vector<FormatInfo> rows;
        const auto add = [&](const char* family, Encoding encoding, unsigned bits, unsigned first) {
            rows.push_back({.name = text("$0$1$2", family, bits, first == 0 ? "" : text("@$0", first)),
                            .encoding = encoding,
                            .scalar = decoded_scalar(encoding, bits <= 32 ? 4 : 8),
                            .size = (first + bits + 7) / 8,
                            .channels = {{first, bits}},
                            .bit_field = true});
        };
        for (unsigned first = 0; first < 8; ++first) {
            add("bool", Encoding::boolean, 1, first);
            for (unsigned bits = 1; first + bits <= 64; ++bits) {
                add("ubits", Encoding::uint, bits, first);
                add("sbits", Encoding::sint, bits, first);
            }
        }
        return rows;
    }();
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

CLMARSHAL_FUNCTION Format bit_field_format(Encoding encoding, std::size_t bits, std::size_t first_bit) {
    for (const FormatInfo& row : detail::bit_field_table()) {
        if (row.encoding == encoding && row.channels[0].bits == bits && row.channels[0].offset == first_bit)
            return Format(row);
    }
    detail::fail(
        "There is no bit-field of $0 bits from bit $1: it is an integer that lies in up to 8 bytes, or a "
        "bool of one bit.",
        bits, first_bit);
}

CLMARSHAL_FUNCTION Format::Format(std::string_view name) {
    for (const FormatInfo& row : detail::format_table()) {
        if (row.name == name) row_ = &row;
    }
    if (row_ != nullptr) return;
    for (const FormatInfo& row : detail::bit_field_table()) {
        if (row.name == name) row_ = &row;
    }
    if (row_ != nullptr) return;
    std::vector<std::string> names;
    for (const FormatInfo& row : detail::format_table()) names.push_back(row.name);
    detail::fail("unknown format $0.$1", detail::quote(name),
                 detail::suggestion(detail::respell_format(name), names));
}

}  // namespace clmarshal
