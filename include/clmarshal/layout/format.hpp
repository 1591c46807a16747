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
    bfloat,      ///< the upper half of a float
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

    bool bit_field = false;  ///< other fields may have the rest of its first and last byte

    /// Whether x is not the first channel in memory, as in BGRA.
    bool swizzled() const { return channels.front().offset != 0; }
    /// Whether the channels are whole scalars of one size, in order.
    bool plain() const { return !bit_field && !swizzled() && channels.front().bits == 8 * alignment; }
};

namespace detail {

const std::vector<FormatInfo>& format_table();

}  // namespace detail

/// A row of the format table, or none. Converts from a name such as "float32x3".
class Format {
public:
    Format() = default;
    explicit Format(const FormatInfo& row) : row_(&row) {}
    Format(const char* name) : Format(std::string_view(name)) {}
    Format(const std::string& name) : Format(std::string_view(name)) {}
    Format(std::string_view name);

    explicit operator bool() const { return row_ != nullptr; }
    const FormatInfo* operator->() const { return row_; }

    // Each shared library may have its own copy of the table.
    friend bool operator==(Format a, Format b) { return a.row_ == b.row_ || (a && b && a->name == b->name); }

private:
    const FormatInfo* row_ = nullptr;
};

/// The format of a bit-field of 1 to 64 bits that starts at bit 0 to 7 of its first byte. `encoding` is uint,
/// sint, or for one bit boolean. Throws if the bits lie in more than 8 bytes.
Format bit_field_format(Encoding encoding, std::size_t bits, std::size_t first_bit = 0);

/// Every format but those of bit-fields.
inline std::vector<Format> all_formats() {
    return {detail::format_table().begin(), detail::format_table().end()};
}

/// The format of `components` values of a one-component format.
inline Format vector_format(Format component, std::size_t components) {
    return components == 1 ? component : Format(detail::text("$0x$1", component->name, components));
}

namespace detail {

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
/// Whether the format has only some of the bits of a byte.
inline bool splits_bytes(Format format) {
    return format->bit_field && format->channels[0].bits != 8 * format->size;
}
inline bool is_counter(Format format) { return format->encoding == Encoding::counter; }

}  // namespace detail
}  // namespace clmarshal

#ifndef CLMARSHAL_COMPILED
#include "format_impl.hpp"
#endif
