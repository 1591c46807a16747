#include "accessor.hpp"

#include <clmarshal/codec/codec.hpp>
#include <clmarshal/layout/builder.hpp>

namespace clmarshal::gltf {
namespace {

using detail::fail;
using detail::text;

/// glTF numbers its component types as GL does.
Format stored_format(const JsonObject& source, Use use) {
    constexpr std::size_t signed_32_bits = 5124;  // which glTF leaves out
    const std::size_t type = source.number("componentType");
    const bool normalized = source.flag("normalized");
    for (const FormatInfo& row : detail::format_table()) {
        if (row.gl_type != type || row.components != 1) continue;
        if (row.name == "float32" && use != Use::indices) return Format(row);
        const Encoding how = row.encoding;
        const bool fits = use != Use::attribute ? how == Encoding::uint
                          : normalized          ? how == Encoding::unorm || how == Encoding::snorm
                                                : how == Encoding::uscaled || how == Encoding::sscaled;
        if (fits && type != 0 && type != signed_32_bits) return Format(row);
    }
    fail("$0.componentType is $1, which $2 cannot have.", source.where(), type,
         use == Use::indices ? "indices" : "an attribute");
}

/// One element. A matrix's columns each start on a word.
Layout element_of(const JsonObject& source, Use use, std::string_view referrer) {
    const std::string type = source.string("type");
    const Format component = stored_format(source, use);
    const auto rows =
        static_cast<std::size_t>(type.size() == 4 && type[3] >= '2' && type[3] <= '4' ? type[3] - '0' : 1);
    if (type != "SCALAR" &&
        (use == Use::indices || rows == 1 || !(type.starts_with("VEC") || type.starts_with("MAT")))) {
        fail("$0.type is $1, but $2 needs $3.", source.where(), detail::quote(type), referrer,
             use == Use::indices ? "SCALAR" : "SCALAR, VEC2 to VEC4, or MAT2 to MAT4");
    }
    const Format format = detail::vector_format(component, rows);
    if (!type.starts_with("MAT")) return element_layout(format);
    return LayoutBuilder("matrix")
        .field("value", format)
        .array(rows, detail::round_up(format->size, 4))
        .build();
}

/// `size` bytes of the view that `source` refers to, from its own byteOffset.
Range locate(const Document& document, const JsonObject& source, const JsonObject& view, std::size_t size) {
    const std::size_t available = document.follow(view, "buffer", "buffers").number("byteLength");
    const std::size_t start = view.optional_number("byteOffset").value_or(0);
    const std::size_t length = view.number("byteLength");
    const std::size_t offset = source.optional_number("byteOffset").value_or(0);
    if (start + length > available)
        fail("$0 ends at byte $1, past the $2 bytes of buffers[$3].", view.where(), start + length, available,
             view.number("buffer"));
    if (offset + size > length)
        fail("$0 ends at byte $1, past the $2 bytes of $3.", source.where(), offset + size, length,
             view.where());
    return {view.number("buffer"), start + offset, size};
}

const std::byte* start_of(const Document& document, const Range& range) {
    return document.buffers()[range.buffer].data() + range.offset;
}

std::size_t sparse_index(const Document& document, const Sparse& sparse, std::size_t k) {
    return detail::read_channel(start_of(document, sparse.indices) + k * sparse.index_size,
                                {0, 8 * static_cast<unsigned>(sparse.index_size)});
}

Sparse describe_sparse(const Document& document, const JsonObject& source, std::size_t elements,
                       std::size_t element_size) {
    const std::string& name = source.where();
    Sparse sparse;
    sparse.count = source.number("count");
    if (sparse.count < 1 || sparse.count > elements)
        fail("$0.count is $1; it must be from 1 to the accessor's $2.", name, sparse.count, elements);
    sparse.index_size = stored_format(source.object("indices"), Use::indices)->size;
    const auto part = [&](const JsonObject& where, std::size_t size) {
        return locate(document, where, document.follow(where, "bufferView", "bufferViews"),
                      sparse.count * size);
    };
    sparse.indices = part(source.object("indices"), sparse.index_size);
    sparse.values = part(source.object("values"), element_size);
    for (std::size_t k = 0; k < sparse.count; ++k) {
        const std::size_t index = sparse_index(document, sparse, k);
        if (index >= elements)
            fail("$0.indices[$1] is $2, past the accessor's $3 elements.", name, k, index, elements);
        if (k > 0 && index <= sparse_index(document, sparse, k - 1))
            fail("$0.indices[$1] is $2, but they must increase.", name, k, index);
    }
    return sparse;
}

}  // namespace

Accessor describe_accessor(const Document& document, std::size_t index, Use use, std::string_view referrer) {
    const JsonObject source = document.element("accessors", index, referrer);
    const std::string& name = source.where();
    Accessor accessor{element_of(source, use, referrer), source.number("count"), {}, {}};
    if (accessor.count > UINT32_MAX)
        fail("$0.count is $1; the limit is $2.", name, accessor.count, UINT32_MAX);
    Layout& layout = accessor.layout;
    const std::size_t size = layout.stride;
    if (source.has("bufferView")) {
        const JsonObject view = document.follow(source, "bufferView", "bufferViews");
        const std::size_t stride = view.optional_number("byteStride").value_or(0);
        if (stride != 0 &&
            (stride < size || stride > limits::stride || (use == Use::indices && stride != size))) {
            fail("$0 has elements of $1 bytes, but $2.byteStride is $3.", name, size, view.where(), stride);
        }
        layout.stride = std::max(stride, size);
        accessor.data = locate(document, source, view, layout.bytes_for(accessor.count));
        const auto address =
            reinterpret_cast<std::uintptr_t>(document.buffers()[accessor.data->buffer].data());
        layout.alignment =
            detail::alignment_after(layout.alignment, layout.stride | accessor.data->offset | address);
        if (use == Use::indices && layout.alignment < size) {
            fail("$0 starts at byte $1 of its buffer, but indices must be aligned to their size, $2.", name,
                 accessor.data->offset, size);
        }
    }
    if (source.has("sparse"))
        accessor.sparse = describe_sparse(document, source.object("sparse"), accessor.count, size);
    return accessor;
}

std::vector<std::array<float, 4>> read_floats(const Document& document, const Accessor& accessor) {
    std::vector<std::array<float, 4>> values(accessor.count);
    const Format floats("float32x4");
    const auto take = [&](const Range& range, std::size_t at, std::size_t index) {
        detail::transcode(accessor.format(), start_of(document, range) + at, floats,
                          reinterpret_cast<std::byte*>(values[index].data()));
    };
    for (std::size_t k = 0; accessor.data && k < accessor.count; ++k)
        take(*accessor.data, k * accessor.layout.stride, k);
    for (std::size_t k = 0; accessor.sparse && k < accessor.sparse->count; ++k) {
        take(accessor.sparse->values, k * accessor.format()->size,
             sparse_index(document, *accessor.sparse, k));
    }
    return values;
}

}  // namespace clmarshal::gltf
