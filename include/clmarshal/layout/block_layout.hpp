// The layout that a shader compiler would give the same struct.
#pragma once

#include "builder.hpp"
#include "members.hpp"

namespace clmarshal {

enum class BlockRules : std::uint8_t { std140, std430, scalar, opencl };

namespace detail {

inline const char* name_of(BlockRules rules) {
    return std::array{"std140", "std430", "scalar", "opencl"}[static_cast<std::size_t>(rules)];
}

/// The format of what a shader sees. GLSL widens small integers and booleans to 32 bits.
inline Format native_format(Format format, BlockRules rules) {
    Scalar scalar = format->scalar;
    if (rules != BlockRules::opencl && scalar == Scalar::boolean) return "bool32";
    if (rules != BlockRules::opencl && size_of(scalar) < 4)
        scalar = integer_scalar(4, is_signed_integer(scalar));
    return is_counter(format) ? format : scalar_format(scalar, format->components);
}

inline Layout place_fields(const Layout& layout, BlockRules rules) {
    const bool scalar = rules == BlockRules::scalar;
    const std::size_t aggregate_alignment = rules == BlockRules::std140 ? 16 : 1;
    Layout placed{text("$0_$1", layout.name, name_of(rules)), 0, aggregate_alignment, {}, layout.bare};
    std::size_t end = 0;
    for (Field field : layout.fields) {
        std::size_t size = 0;
        std::size_t alignment = 1;
        if (field.record) {
            field.record = std::make_shared<const Layout>(place_fields(*field.record, rules));
            alignment = field.record->alignment;
            size = scalar ? field.record->extent() : field.record->stride;  // scalar has no tail padding
        } else {
            field.format = native_format(field.format, rules);
            alignment = scalar ? field.format->alignment : std::bit_ceil(field.format->size);
            size = rules == BlockRules::opencl ? alignment
                                               : field.format->size;  // only there does a vec3 take 16
        }
        for (std::size_t d = field.dimensions.size(); d-- > 0;) {
            Dimension* dimension = &field.dimensions[d];
            alignment = std::max(alignment, aggregate_alignment);
            dimension->stride = round_up(size, alignment);
            size = (dimension->count - 1) * dimension->stride + (scalar ? size : dimension->stride);
        }
        field.offset = round_up(end, alignment);
        end = field.offset + size;
        placed.alignment = std::max(placed.alignment, alignment);
        placed.fields.push_back(std::move(field));
    }
    placed.stride = round_up(end, placed.alignment);
    return placed;
}

}  // namespace detail

/// The same fields, in order, as a block under `rules` holds them; named `Vertex_std140` and so on. Compact
/// formats become the types that a shader declares. convert() fills it from the original.
inline Layout block_layout(const Layout& layout, BlockRules rules) {
    validate(layout);
    for (const detail::Member& leaf : detail::leaves(layout)) {
        if (rules != BlockRules::std140 || !leaf.field().is_counter()) continue;
        detail::fail(
            "$0.$1 is a counter, and a uniform block is read-only. Put it in a storage buffer (std430).",
            layout.name, leaf.path());
    }
    Layout placed = detail::place_fields(layout, rules);
    validate(placed);
    return placed;
}

}  // namespace clmarshal
