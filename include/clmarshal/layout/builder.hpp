// Making layouts at run time.
#pragma once

#include <optional>

#include "unions.hpp"
#include "validate.hpp"

namespace clmarshal {
namespace detail {

/// What a C compiler would align the field to.
inline std::size_t natural_alignment(const Field& field) {
    if (!field.record) return field.format->alignment;
    std::size_t alignment = 1;
    for (const Field& inner : field.record->fields) alignment = std::max(alignment, natural_alignment(inner));
    return alignment;
}

/// The alignment of a layout that states none: that of its widest component, as far as the stride keeps it.
inline std::size_t default_alignment(const Layout& layout) {
    std::size_t alignment = 1;
    for (const Field& field : layout.fields) alignment = std::max(alignment, natural_alignment(field));
    return alignment_after(alignment, layout.stride);
}

/// The distance between neighbours in a tight array of `field`.
inline std::size_t tight_stride(const Field& field) {
    if (!field.dimensions.empty()) return field.dimensions.front().count * field.dimensions.front().stride;
    return field.record ? field.record->stride : field.format->size;
}

}  // namespace detail

/// For readers of vertex formats that describe each attribute apart. Adds `attribute`, whose offset is from
/// the start of `layout`'s records, if it has their stride and fits after their last field. Gives whether it
/// did.
inline bool interleave(Layout& layout, const Field& attribute, std::size_t stride) {
    if (layout.stride != stride || attribute.offset < layout.extent() || attribute.offset >= stride ||
        attribute.extent() > stride - attribute.offset)
        return false;
    layout.fields.push_back(attribute);
    layout.alignment = detail::default_alignment(layout);
    return true;
}

/// Builds a Layout field by field. A field without an offset follows the last one at its natural alignment.
///
///     LayoutBuilder("Vertex").field("position", "float32x3").field("color", "unorm8x4", 24).build()
class LayoutBuilder {
public:
    explicit LayoutBuilder(std::string name) { layout_.name = std::move(name); }

    LayoutBuilder& field(std::string name, Format format, std::optional<std::size_t> offset = {}) {
        if (!format) detail::fail("$0.$1 needs a format.", layout_.name, name);
        return add({.name = std::move(name), .format = format}, offset);
    }

    LayoutBuilder& field(std::string name, Layout nested, std::optional<std::size_t> offset = {}) {
        validate(nested);
        return add({.name = std::move(name), .record = std::make_shared<const Layout>(std::move(nested))},
                   offset);
    }

    /// Adds a bit-field at the first bit after the last field. `encoding` is uint, sint or boolean.
    LayoutBuilder& bits(std::string name, std::size_t count, Encoding encoding = Encoding::uint) {
        const std::size_t first = layout_.fields.empty() ? 0
                                  : last_field().format && last_field().format->bit_field
                                      ? detail::BitRange::of(last_field()).end
                                      : 8 * (last_field().offset + detail::tight_stride(last_field()));
        return field(std::move(name), bit_field_format(encoding, count, first % 8), first / 8);
    }

    /// Lets fields overlap, as the arms of unions. Give each its offset.
    LayoutBuilder& unions() {
        unions_ = true;
        return *this;
    }

    /// Makes the last field an array of what it was. Elements are tight unless `element_stride` is given.
    LayoutBuilder& array(std::size_t count, std::optional<std::size_t> element_stride = {}) {
        Field& field = last_field();
        field.dimensions.insert(field.dimensions.begin(),
                                {count, element_stride.value_or(detail::tight_stride(field))});
        return *this;
    }

    /// Makes the last field, a vector, the column of a matrix.
    LayoutBuilder& matrix(std::size_t columns, std::optional<std::size_t> column_stride = {}) {
        last_field().matrix = true;
        return array(columns, column_stride);
    }

    /// Without it, the stride is the end of the last field, rounded up to the alignment.
    LayoutBuilder& stride(std::size_t bytes) {
        stride_ = bytes;
        return *this;
    }

    /// What records' addresses are multiples of. Later fields without an offset are aligned no further, so
    /// alignment(1) at the start packs them.
    LayoutBuilder& alignment(std::size_t bytes) {
        if (!std::has_single_bit(bytes))
            detail::fail("$0: the alignment $1 is no power of two.", layout_.name, bytes);
        alignment_ = bytes;
        return *this;
    }

    Layout build() const {
        Layout layout = layout_;
        if (unions_) mark_unions(layout);
        std::size_t end = 0;
        for (const Field& field : layout.fields)
            end = std::max(end, field.offset + detail::tight_stride(field));
        layout.stride =
            stride_.value_or(detail::round_up(end, alignment_.value_or(detail::default_alignment(layout))));
        layout.alignment = alignment_.value_or(detail::default_alignment(layout));
        validate(layout);
        return layout;
    }

private:
    LayoutBuilder& add(Field field, std::optional<std::size_t> offset) {
        const std::size_t end =
            layout_.fields.empty() ? 0 : last_field().offset + detail::tight_stride(last_field());
        const std::size_t step = std::min(detail::natural_alignment(field), alignment_.value_or(SIZE_MAX));
        field.offset = offset.value_or(detail::round_up(end, step));
        layout_.fields.push_back(std::move(field));
        return *this;
    }

    Field& last_field() {
        if (layout_.fields.empty()) detail::fail("$0: add a field before array() or matrix().", layout_.name);
        return layout_.fields.back();
    }

    Layout layout_;
    std::optional<std::size_t> stride_;
    std::optional<std::size_t> alignment_;
    bool unions_ = false;
};

/// A stream of bare values, such as index triples. It is named after the format: `uint16x3_load(p, i)`.
inline Layout element_layout(Format format) {
    std::string name = format->name;
    std::replace_if(
        name.begin(), name.end(), [](char c) { return c == '-' || c == '@'; }, '_');
    Layout layout = LayoutBuilder(name).field("value", format).build();
    layout.bare = !detail::is_counter(format) && !format->bit_field;
    return layout;
}

/// One tight layout for each field of `layout`, named `Vertex_position` and so on: its struct of arrays.
inline std::vector<Layout> split_fields(const Layout& layout) {
    validate(layout);
    std::vector<Layout> columns;
    for (Field field : layout.fields) {
        field.offset = 0;
        field.in_union = false;
        Layout column{
            detail::text("$0_$1", layout.name, field.name), detail::tight_stride(field), 1, {field}};
        column.alignment = detail::default_alignment(column);
        columns.push_back(std::move(column));
    }
    return columns;
}

}  // namespace clmarshal
