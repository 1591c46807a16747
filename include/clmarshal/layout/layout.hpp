// Layout: the plain value that every feature works from.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "../base/bits.hpp"
#include "format.hpp"

namespace clmarshal {

struct Layout;

/// The ways in which device compilers place a struct's members.
enum class BlockRules : std::uint8_t { std140, std430, scalar, opencl };

/// One dimension of an array: how many elements, and how many bytes apart.
struct Dimension {
    std::size_t count = 0;
    std::size_t stride = 0;
    bool operator==(const Dimension&) const = default;
};

struct Enumerator {
    std::string name;
    std::int64_t value = 0;
};

/// What a declaration says beyond its bytes. Only compare() heeds it: it is in no hash, and in no layout
/// JSON.
struct Origin {
    std::string place{};      ///< "scene.h:12"
    bool any_sign = false;    ///< the compiler chose the integer's sign, as it does an enum's
    bool from_array = false;  ///< the vector was declared as an array, so its components have no names
    std::string enum_name{};
    std::vector<Enumerator> enumerators{};
    bool row_major = false;  ///< a shader's author wrote that, so the matrix's "columns" are its rows
};

/// A member of a record. Its elements have either a `format` or a nested `record` layout.
struct Field {
    std::string name{};
    std::size_t offset = 0;
    Format format{};
    std::shared_ptr<const Layout> record{};
    std::vector<Dimension> dimensions{};  ///< outermost first; none for a single element
    bool matrix = false;                  ///< the last dimension counts the columns of a matrix
    bool wide_vector = false;             ///< the last dimension counts the 8 or 16 components of a vector
    bool in_union = false;                ///< it may overlap other fields that are
    std::shared_ptr<const Origin> origin{};

    bool is_counter() const { return format && detail::is_counter(format); }
    /// Bytes from the start of one element to the end of its last value. A union keeps its structs' padding
    /// too.
    std::size_t element_extent() const;
    /// Bytes from `offset` to the end of the last element's last value.
    std::size_t extent() const {
        std::size_t bytes = element_extent();
        for (const Dimension& dimension : dimensions) bytes += (dimension.count - 1) * dimension.stride;
        return bytes;
    }
};

struct Layout {
    std::string name{};
    std::size_t stride = 0;
    std::size_t alignment = 1;  ///< what accessors may assume of a record's address
    std::vector<Field> fields{};
    bool bare = false;  ///< kernels see the one field's value in place of a struct
    /// The kind of block that block_layout() made it for. Comparisons and hashes ignore this.
    std::optional<BlockRules> made_for{};
    std::shared_ptr<const Origin> origin{};

    /// Bytes from a record's start to the end of its last field. A stream's last record may end there.
    std::size_t extent() const {
        std::size_t end = 0;
        for (const Field& field : fields) end = std::max(end, field.offset + field.extent());
        return end;
    }

    /// The fewest bytes that hold `count` records.
    std::size_t bytes_for(std::size_t count) const {
        if (count > SIZE_MAX / stride)
            detail::fail("$0: $1 records of $2 bytes cannot be addressed.", name, count, stride);
        return count == 0 ? 0 : (count - 1) * stride + extent();
    }

    /// How many records `bytes` bytes hold.
    std::size_t records_in(std::size_t bytes) const {
        const std::size_t last = extent();
        return bytes < last ? 0 : (bytes - last) / stride + 1;
    }

    /// As records_in(), but bytes that stop inside a record are refused.
    std::size_t whole_records_in(std::size_t bytes) const {
        const std::size_t count = records_in(bytes);
        if (bytes > count * stride) {
            detail::fail("$0: $1 bytes stop inside a record. $2 records need $3 bytes, at a stride of $4.",
                         name, bytes, count + 1, bytes_for(count + 1), stride);
        }
        return count;
    }

    const Field* find(std::string_view field_name) const {
        for (const Field& field : fields) {
            if (field.name == field_name) return &field;
        }
        return nullptr;
    }

    const Field& field(std::string_view field_name) const {
        if (const Field* found = find(field_name)) return *found;
        std::vector<std::string> names;
        for (const Field& field : fields) names.push_back(field.name);
        detail::fail("$0 has no field $1.$2", name, detail::quote(field_name),
                     detail::suggestion(field_name, names));
    }
};

inline std::size_t Field::element_extent() const {
    if (!record) return format->size;
    return in_union ? record->stride : record->extent();
}

namespace detail {

/// Everything about a layout but its alignment, as text. With `placed` false, also without offsets and
/// strides, which leaves what the struct in a kernel depends on.
inline std::string signature(const Layout& layout, bool placed = true) {
    std::string out = text("$0$1{", layout.name, layout.bare ? "!" : "");
    for (const Field& field : layout.fields) {
        out +=
            text("$0:$1", field.name, field.record ? signature(*field.record, placed) : field.format->name);
        for (const Dimension& d : field.dimensions) out += text("[$0*$1]", d.count, placed ? d.stride : 0);
        out += text("$0$1@$2;",
                    field.matrix        ? "m"
                    : field.wide_vector ? "v"
                                        : "",
                    field.in_union ? "u" : "", placed || field.in_union ? field.offset : 0);
    }
    return out + text("}$0", placed ? layout.stride : 0);
}

}  // namespace detail

inline bool operator==(const Layout& a, const Layout& b) {
    return a.alignment == b.alignment && detail::signature(a) == detail::signature(b);
}

/// The number that generated files carry. It changes with any name, format, offset, stride or alignment.
inline std::uint64_t layout_hash(const Layout& layout) {
    return detail::hash(detail::text("$0/$1", detail::signature(layout), layout.alignment));
}

}  // namespace clmarshal
