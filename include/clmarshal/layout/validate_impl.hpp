// The rules that a Layout obeys.
#pragma once

#include <set>

#include "unions.hpp"
#include "validate.hpp"

namespace clmarshal {

namespace detail {

class Validator {
public:
    void check_record(const Layout& layout, const std::string& path, std::size_t depth) {
        if (depth > limits::nesting)
            fail("$0: structs nest deeper than the limit of $1.", path, limits::nesting);
        if (layout.fields.empty()) fail("$0 has no fields.", path);
        fields_seen_ += layout.fields.size();
        if (fields_seen_ > limits::fields)
            fail("$0: more fields than the limit of $1.", path, limits::fields);
        if (layout.stride == 0 || layout.stride > limits::stride) {
            fail("$0: the stride is $1; it must be from 1 to the limit of $2.", path, layout.stride,
                 limits::stride);
        }
        std::set<std::string> names;

        for (const Field& field : layout.fields) {
            check_name(field.name, path + ": the field name");
            if (!names.insert(field.name).second)
                fail("$0 has two fields named $1.", path, quote(field.name));
            check_field(field, text("$0.$1", path, field.name), layout.stride, depth);
        }
        for (const Cluster& cluster : clusters(layout)) check_overlap(layout, cluster, path);
    }

private:
    static void check_overlap(const Layout& layout, const Cluster& cluster, const std::string& path) {
        const auto in_union = [&](std::size_t k) { return layout.fields[k].in_union; };
        const auto arms =
            static_cast<std::size_t>(std::count_if(cluster.fields.begin(), cluster.fields.end(), in_union));
        if (arms == cluster.fields.size() || (arms == 0 && !cluster.overlap)) return;
        std::array pair = cluster.overlap.value_or(std::array{cluster.fields[0], cluster.fields[1]});
        if (in_union(pair[0]) && in_union(pair[1]))
            pair[1] = *std::find_if_not(cluster.fields.begin(), cluster.fields.end(), in_union);
        const Field& first = layout.fields[pair[0]];
        const Field& second = layout.fields[pair[1]];
        fail(
            "$0.$1 at byte $2 overlaps $0.$3, which takes bytes $4 to $5. If they are a union, mark each as "
            "one.",
            path, second.name, second.offset, first.name, first.offset, first.offset + first.extent() - 1);
    }

    void check_field(const Field& field, const std::string& path, std::size_t stride, std::size_t depth) {
        if (static_cast<bool>(field.format) == static_cast<bool>(field.record)) {
            fail("$0 needs either a format or a nested struct.", path);
        }
        if (field.record) {
            check_name(field.record->name, path + ": the struct name");
            if (field.record->bare)
                fail("$0: a bare layout cannot be nested. Give the field its format.", path);
            check_record(*field.record, path, depth + 1);
        }
        check_dimensions(field, path);
        if (field.offset > stride || field.extent() > stride - field.offset) {
            fail("$0 takes $1 bytes from byte $2, which is past the stride of $3.", path, field.extent(),
                 field.offset, stride);
        }
    }

    static void check_dimensions(const Field& field, const std::string& path) {
        if (field.dimensions.size() > limits::dimensions) {
            fail("$0 has $1 dimensions; the limit is $2.", path, field.dimensions.size(), limits::dimensions);
        }
        std::size_t inner = field.element_extent();
        for (std::size_t k = field.dimensions.size(); k-- > 0;) {
            const Dimension* d = &field.dimensions[k];
            if (d->count == 0) fail("$0 is an array of no elements.", path);
            if (d->count > limits::stride || d->stride > limits::stride) {
                fail("$0: $1 elements, $2 bytes apart, pass the limit of $3 bytes for a record.", path,
                     d->count, d->stride, limits::stride);
            }
            if (d->stride < inner)
                fail("$0: elements of $1 bytes overlap at an array stride of $2.", path, inner, d->stride);
            inner += (d->count - 1) * d->stride;
        }
        if (field.format && field.format->bit_field && !field.dimensions.empty())
            fail("$0: a bit-field cannot be an array. For 4-bit values there are uint4x2 and sint4x2.", path);
        if (field.wide_vector &&
            !(field.format && field.format->plain() && field.format->components == 1 &&
              field.format->scalar != Scalar::boolean && !field.is_counter() && !field.dimensions.empty() &&
              (field.dimensions.back().count == 8 || field.dimensions.back().count == 16)))
            fail("$0: a wide vector is an array of 8 or 16 numbers.", path);
        if (field.matrix && !(field.format && is_float(field.format->scalar) &&
                              field.format->components > 1 && !field.dimensions.empty() &&
                              field.dimensions.back().count > 1 && field.dimensions.back().count <= 4)) {
            fail("$0: a matrix is an array of 2 to 4 columns, each of 2 to 4 floating-point values.", path);
        }
    }

    std::size_t fields_seen_ = 0;
};

/// Atomic operations need a whole aligned word.
inline void check_counters(const Layout& layout, const std::string& path, std::size_t base,
                           std::size_t alignment, bool in_union = false) {
    for (const Field& field : layout.fields) {
        if (!field.record && !field.is_counter()) continue;
        std::size_t left = alignment;
        for (const Dimension& dimension : field.dimensions) left = alignment_after(left, dimension.stride);
        const std::size_t offset = base + field.offset;
        if (field.record) {
            check_counters(*field.record, text("$0.$1", path, field.name), offset, left,
                           in_union || field.in_union);
        } else if (in_union || field.in_union) {
            fail(
                "$0.$1: a counter cannot be in a union, whose bytes a store writes. A uint32 has atomic "
                "accessors too.",
                path, field.name);
        } else if (alignment_after(left, offset) < 4) {
            fail(
                "$0.$1: a counter at byte $2 of a record aligned to $3 is misaligned. Its offset, the "
                "strides and the alignment must be multiples of 4.",
                path, field.name, offset, left);
        }
    }
}

}  // namespace detail

CLMARSHAL_FUNCTION void validate(const Layout& layout) {
    using detail::fail;
    detail::check_name(layout.name, "The layout name");
    detail::Validator().check_record(layout, layout.name, 1);
    if (!std::has_single_bit(layout.alignment) || layout.alignment > limits::alignment ||
        layout.stride % layout.alignment != 0) {
        fail("$0: the alignment is $1; it must be a power of two, up to $2, that divides the stride of $3.",
             layout.name, layout.alignment, limits::alignment, layout.stride);
    }
    const Field& first = layout.fields.front();
    if (layout.bare && (layout.fields.size() > 1 || first.record || !first.dimensions.empty() ||
                        first.is_counter() || first.in_union || first.format->bit_field)) {
        fail("$0: a bare layout has one field, which is no struct, array, counter, bit-field or union.",
             layout.name);
    }
    detail::check_counters(layout, layout.name, 0, layout.alignment);
}

}  // namespace clmarshal
