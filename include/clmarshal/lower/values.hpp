// Decoded values: their types, their parts, and their bits.
#pragma once

#include "../ir/target.hpp"
#include "../plan/access_plan.hpp"

namespace clmarshal::detail::ir {

inline Type type_of(Format format, const Target& target) {
    return {format->scalar, format->components, target.can.halves && is_half(format)};
}

inline WholeValues whole_values(const Target& target) {
    return {target.can.matrices, target.can.wide_vectors};
}

/// `field` has device names, and must outlive the type.
inline Type type_of(const Field& field, const Target& target) {
    Type type = field.record ? Type{.record = field.record->name} : type_of(field.format, target);
    type.dimensions = field.dimensions;
    if (whole_values(target).include(field)) {
        if (field.matrix) type.columns = field.dimensions.back().count;
        if (field.wide_vector) type.components = static_cast<unsigned>(field.dimensions.back().count);
        type.dimensions = type.dimensions.first(field.dimensions.size() - 1);
    }
    return type;
}

/// What a load gives. `named` has device names, and must outlive the type.
inline Type type_of(const Layout& named, const Target& target) {
    return named.bare ? type_of(named.fields.front(), target) : Type{.record = named.name};
}

/// One element of a member of `record`. Dimensions past the last index are left whole.
inline Expr element_of(Expr record, const Member& member, std::span<const Expr> indices,
                       const Target& target) {
    if (record->type.record.empty()) return record;  // a bare layout's value is its one field
    for (const Field* link : member.chain) {
        record = ir::member(record, link->name, type_of(*link, target));
        for (std::size_t d = 0; d < link->dimensions.size() && !indices.empty();
             ++d, indices = indices.subspan(1))
            record = index(record, indices.front());
    }
    return record;
}

/// The arguments of an accessor on a decoded record. `last` may be absent.
inline std::vector<Expr> between(Expr first, std::vector<Expr> indices, Expr last) {
    indices.insert(indices.begin(), first);
    if (last.exists()) indices.push_back(last);
    return indices;
}

/// One component from its bits. Only 64-bit types use `high`.
inline Expr from_bits(const Type& type, Expr low, Expr high) {
    if (type.scalar == Scalar::boolean) return nonzero(low);
    if (type.scalar == Scalar::f32) return convert({Scalar::f32, 1, type.half}, bitcast(f32, low));
    return size_of(type.scalar) < 8 ? convert({type.scalar}, low)
                                    : bitcast({type.scalar}, construct(word_pair, {low, high}));
}

/// The low or high 32 bits of one component. Signed integers are sign-extended.
inline Expr to_bits(Expr value, bool high = false) {
    if (value->type.scalar == Scalar::f32) return bitcast(u32, convert(f32, value));
    return size_of(value->type.scalar) < 8 ? convert(u32, value)
                                           : make(Op::word_of, u32, {value}, high ? 1 : 0);
}

/// As cast_component() on the host.
inline Expr cast(Expr value, Scalar to) {
    const Scalar from = value->type.scalar;
    if (from == to) return value;
    const Expr magnitude = from == Scalar::f32   ? bitcast(u32, value) & bits(0x7FFFFFFF)
                           : from == Scalar::f64 ? bitcast(u64, value) << 1 >> 1
                                                 : value;
    if (to == Scalar::boolean) return nonzero(magnitude);
    if (from == Scalar::boolean || is_float(to)) return convert({to}, value);
    const Expr saturated = make(Op::saturate, {to}, {value});
    if (!is_float(from)) return saturated;
    const Expr is_nan = magnitude > bits(from == Scalar::f32 ? 0x7F800000 : 0x7FF0000000000000);
    return select(is_nan, convert({to}, Operand(0).as(*value->owner, Scalar::i32)), saturated);
}

/// An 8 or 16-bit signed integer, kept to fewer bits. Some compilers get a plain clamp of such a value wrong.
inline Expr clamp_narrow(Expr value, unsigned width) {
    const std::uint64_t half = std::uint64_t{1} << (width - 1);
    return minimum(maximum(convert(i32, value) + half, 0), 2 * half - 1) - half;
}

/// An integer, kept to what a bit-field can hold. Its store would wrap, as C's does.
inline Expr saturate_to_bits(Expr value, Scalar source, Format bit_field) {
    const unsigned width = bit_field->channels.front().bits;
    if (bit_field->scalar == Scalar::boolean || width == 8 * size_of(bit_field->scalar)) return value;
    if (!is_signed_integer(bit_field->scalar)) return minimum(value, low_bits(width));
    if (size_of(source) < 4) return width > 16 ? value : clamp_narrow(value, width);
    const Expr largest = Operand(low_bits(width - 1)).beside(value);
    return maximum(minimum(value, largest), -largest - 1);
}

/// A value of one format as another's. Missing components are 0, or 1 for w.
inline Expr cast(Expr value, Format from, Format to) {
    if (from == to) return value;
    std::vector<Expr> components;
    for (unsigned c = 0; c < to->components; ++c) {
        components.push_back(
            c < from->components
                ? cast(component(value, c), to->scalar)
                : convert({to->scalar}, Operand(c == 3 ? 1 : 0).as(*value->owner, Scalar::i32)));
    }
    return to->bit_field ? saturate_to_bits(components.front(), from->scalar, to)
                         : construct({to->scalar, to->components}, components);
}

}  // namespace clmarshal::detail::ir
