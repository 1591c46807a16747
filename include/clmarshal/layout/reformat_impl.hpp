// The names that reformat() takes, and fitting them to a member.
#pragma once

#include <charconv>

#include "builder.hpp"
#include "reformat.hpp"

namespace clmarshal {
namespace detail {

/// A tight field of the shape that `name` gives.
inline Field named_shape(std::string_view name) {
    const auto array = [](Format format, std::size_t count) {
        return Field{.format = format, .dimensions = {{count, format->size}}};
    };
    const std::string_view sides = name.substr(name.starts_with("dmat")  ? 4
                                               : name.starts_with("mat") ? 3
                                                                         : 0);
    if (sides != name && !sides.empty() && is_listed("2 3 4 2x2 2x3 2x4 3x2 3x3 3x4 4x2 4x3 4x4", sides)) {
        const Format column = scalar_format(name[0] == 'd' ? Scalar::f64 : Scalar::f32,
                                            static_cast<std::size_t>(sides.back() - '0'));
        Field matrix = array(column, static_cast<std::size_t>(sides.front() - '0'));
        matrix.matrix = true;
        return matrix;
    }
    if (name.ends_with("x8") || name.ends_with("x16")) {
        Field vector = array(name.substr(0, name.rfind('x')), name.ends_with("x8") ? 8 : 16);
        vector.wide_vector = true;
        return vector;
    }
    const std::size_t bracket = name.find('[');
    if (bracket == std::string_view::npos || !name.ends_with(']')) return {.format = name};
    std::uint32_t count = 0;
    if (std::from_chars(&name[bracket + 1], &name.back(), count).ptr != &name.back() || count == 0)
        fail("the length in $0 is no positive number.", quote(name));
    return array(name.substr(0, bracket), count);
}

}  // namespace detail

CLMARSHAL_FUNCTION void reformat(Field& field, std::string_view wanted, const std::string& name) {
    using namespace detail;
    Field shape;
    try {
        shape = named_shape(wanted);
    } catch (const Error& error) {
        fail("$0: $1", name, error.what());
    }
    if (field.format && field.format->bit_field) fail("$0 is a bit-field, which keeps its format.", name);
    const std::size_t size = tight_stride(shape);
    std::size_t room =
        field.record && field.record->extent() != size ? field.record->stride : field.element_extent();
    for (; room < size && !field.dimensions.empty() && field.dimensions.back().stride == room;
         field.dimensions.pop_back()) {
        room *= field.dimensions.back().count;
        field.matrix = field.wide_vector = false;
    }
    const bool padded = shape.format->components == 3 && shape.format->plain() && 3 * room == 4 * size;
    // A short array was taken for a vector, and is an array again.
    if (field.format && field.format->components > 1 && room == field.format->size &&
        size == field.format->alignment && room != size && shape.dimensions.empty()) {
        shape.dimensions = {{room / size, size}};
    } else if (room != size && !padded) {
        fail("$0 has $1 bytes, but the format $2 takes $3. Choose a format of the same size.", name, room,
             wanted, size);
    }
    for (const Dimension& dimension : shape.dimensions) {
        field.dimensions.push_back({dimension.count, room / dimension.count});
        field.matrix = shape.matrix;
        field.wide_vector = shape.wide_vector;
    }
    field.wide_vector = field.wide_vector && shape.format->components == 1;
    field.format = shape.format;
    field.record.reset();
}

}  // namespace clmarshal
