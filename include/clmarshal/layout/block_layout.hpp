// The layout that a shader compiler would give the same struct.
#pragma once

#include "builder.hpp"
#include "members.hpp"

namespace clmarshal {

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
    placed.made_for = rules;
    std::size_t end = 0;
    for (Field field : layout.fields) {
        std::size_t size = 0;
        std::size_t alignment = 1;
        field.in_union = false;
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
            if (field.wide_vector && rules == BlockRules::opencl && d + 1 == field.dimensions.size())
                alignment = size;
        }
        field.offset = round_up(end, alignment);
        end = field.offset + size;
        placed.alignment = std::max(placed.alignment, alignment);
        placed.fields.push_back(std::move(field));
    }
    placed.stride = round_up(end, placed.alignment);
    return placed;
}

/// How a block under `rules` would misread one record of `layout`, in words, or nothing if it reads it right.
inline std::optional<std::string> block_mismatch(const Layout& layout, BlockRules rules) {
    const Layout block = place_fields(layout, rules);
    const std::vector<Member> actual = leaves(layout);
    const std::vector<Member> expected = leaves(block);
    for (std::size_t k = 0; k < actual.size(); ++k) {
        const Member& ours = actual[k];
        const Member& theirs = expected[k];
        const auto differs = [&](const std::string& here, const std::string& there) {
            return text("$0.$1 $2, but a $3 block $4.", layout.name, ours.path(), here, name_of(rules),
                        there);
        };
        if (ours.format()->name != theirs.format()->name)
            return differs("is stored as " + ours.format()->name, "holds it as " + theirs.format()->name);
        if (ours.offset != theirs.offset)
            return differs(text("is at byte $0", ours.offset), text("has it at byte $0", theirs.offset));
        for (std::size_t d = 0; d < ours.dimensions.size(); ++d) {
            if (ours.dimensions[d].count == 1 || ours.dimensions[d] == theirs.dimensions[d]) continue;
            return differs(text("repeats every $0 bytes", ours.dimensions[d].stride),
                           text("has it every $0", theirs.dimensions[d].stride));
        }
    }
    return std::nullopt;
}

}  // namespace detail

/// The same fields, in order, as a block under `rules` holds them; named `Vertex_std140` and so on. Compact
/// formats and bit-fields become the types that a shader declares, and each arm of a union gets its own
/// place. convert() fills it from the original.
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
