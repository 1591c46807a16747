#include "accessor.hpp"

#include <clmarshal/source.hpp>

namespace clmarshal::gltf {
namespace {

using util::fail;
using util::text;

Format stored_format(const JsonObject& source, std::size_t components, Use use) {
    const std::size_t type = source.number("componentType");
    const Format format = find_format(type, components, source.flag("normalized"), use);
    if (!format) {
        fail("$0.componentType is $1, which $2 cannot have.", source.where(), type,
             use == Use::indices  ? "indices"
             : use == Use::joints ? "joints"
                                  : "an attribute");
    }
    return format;
}

/// `size` bytes of the view that `source` refers to, from its own byteOffset.
Range locate(Views& views, const JsonObject& source, const JsonObject& view, std::size_t size) {
    const Range whole = views.range(source.number("bufferView"), view);
    const std::size_t offset = source.optional_number("byteOffset").value_or(0);
    if (offset + size > whole.size)
        fail("$0 ends at byte $1, past the $2 bytes of $3.", source.where(), offset + size, whole.size,
             view.where());
    return {whole.buffer, whole.offset + offset, size};
}

std::size_t sparse_index(const Buffers& buffers, const Sparse& sparse, std::size_t k) {
    std::size_t index = 0;
    std::memcpy(&index, &buffers.bytes(sparse.indices)[k * sparse.index_size], sparse.index_size);
    return index;
}

Sparse describe_sparse(Views& views, const JsonObject& source, std::size_t elements,
                       std::size_t element_size) {
    const std::string& name = source.where();
    const Document& document = views.document();
    Sparse sparse;
    sparse.count = source.number("count");
    if (sparse.count < 1 || sparse.count > elements)
        fail("$0.count is $1; it must be from 1 to the accessor's $2.", name, sparse.count, elements);
    sparse.index_size = stored_format(source.object("indices"), 1, Use::indices)->size;
    const auto part = [&](const JsonObject& where, std::size_t size) {
        return locate(views, where, document.follow(where, "bufferView", "bufferViews"), sparse.count * size);
    };
    sparse.indices = part(source.object("indices"), sparse.index_size);
    sparse.values = part(source.object("values"), element_size);
    for (std::size_t k = 0; k < sparse.count; ++k) {
        const std::size_t index = sparse_index(document.buffers(), sparse, k);
        if (index >= elements)
            fail("$0.indices[$1] is $2, past the accessor's $3 elements.", name, k, index, elements);
        if (k > 0 && index <= sparse_index(document.buffers(), sparse, k - 1))
            fail("$0.indices[$1] is $2, but they must increase.", name, k, index);
    }
    return sparse;
}

}  // namespace

Layout Accessor::layout() const {
    Layout element =
        columns == 1 ? element_layout(format)
                     : LayoutBuilder("matrix").field("value", format).array(columns, column_stride()).build();
    element.stride = stride;
    element.alignment = alignment;
    return element;
}

/// glTF numbers its component types as GL does, but has only some of them.
Format find_format(std::size_t component_type, std::size_t components, bool normalized, Use use) {
    constexpr std::size_t first_type = 5120;
    constexpr std::size_t signed_32_bits = 5124;
    constexpr std::size_t floats = 5126;
    if (component_type < first_type || component_type > floats || component_type == signed_32_bits) return {};
    static const std::vector<Format> formats = all_formats();
    for (const Format format : formats) {
        if (format->gl_type != component_type || format->components != components || !format->plain())
            continue;
        const Encoding how = format->encoding;
        const bool fits = how == Encoding::ieee   ? use != Use::indices
                          : use != Use::attribute ? how == Encoding::uint
                          : normalized            ? how == Encoding::unorm || how == Encoding::snorm
                                                  : how == Encoding::uscaled || how == Encoding::sscaled;
        if (fits) return format;
    }
    return {};
}

Accessor describe_accessor(Views& views, const JsonObject& owner, std::string_view key, Use use) {
    const Document& document = views.document();
    const auto referrer = [&] {
        return std::ranges::all_of(key, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; })
                   ? text("$0.$1", owner.where(), key)
                   : text("$0[$1]", owner.where(), util::quote(key));
    };
    Accessor accessor{owner.number(key)};
    if (accessor.index >= document.count("accessors"))
        document.require("accessors", accessor.index, referrer());
    const JsonObject source = document.element("accessors", accessor.index, {});
    const std::string& name = source.where();

    const std::string_view type = source.string("type");
    const auto rows =
        static_cast<std::size_t>(type.size() == 4 && type[3] >= '2' && type[3] <= '4' ? type[3] - '0' : 1);
    if (type != "SCALAR" &&
        (use == Use::indices || rows == 1 || !(type.starts_with("VEC") || type.starts_with("MAT")))) {
        fail("$0.type is $1, but $2 needs $3.", name, util::quote(type), referrer(),
             use == Use::indices ? "SCALAR" : "SCALAR, VEC2 to VEC4, or MAT2 to MAT4");
    }
    accessor.format = stored_format(source, rows, use);
    accessor.columns = type.starts_with("MAT") ? rows : 1;
    const std::size_t size = accessor.columns * accessor.column_stride();
    accessor.stride = size;
    accessor.alignment = accessor.format->alignment;
    accessor.count = source.number("count");
    if (accessor.count > UINT32_MAX)
        fail("$0.count is $1; the limit is $2.", name, accessor.count, UINT32_MAX);

    if (source.has("bufferView")) {
        const JsonObject view = document.follow(source, "bufferView", "bufferViews");
        const std::size_t stride = view.optional_number("byteStride").value_or(0);
        if (stride != 0 &&
            (stride < size || stride > limits::stride || (use == Use::indices && stride != size)))
            fail("$0 has elements of $1 bytes, but $2.byteStride is $3.", name, size, view.where(), stride);
        accessor.stride = std::max(stride, size);
        // A matrix's last padding may be left out.
        const std::size_t last = size - accessor.column_stride() + accessor.format->size;
        accessor.data = locate(views, source, view,
                               accessor.count == 0 ? 0 : (accessor.count - 1) * accessor.stride + last);
        const auto address =
            reinterpret_cast<std::uintptr_t>(document.buffers().whole(accessor.data->buffer).data());
        accessor.alignment =
            util::alignment_after(accessor.alignment, accessor.stride | accessor.data->offset | address);
        if (use == Use::indices && accessor.alignment < size)
            fail("$0 starts at byte $1 of its buffer, but indices must be aligned to their size, $2.", name,
                 accessor.data->offset, size);
    }
    if (source.has("sparse"))
        accessor.sparse = describe_sparse(views, source.object("sparse"), accessor.count, size);
    return accessor;
}

std::vector<Floats> read_floats(const Buffers& buffers, const Accessor& accessor, std::size_t count) {
    static const Format floats("float32x4");
    std::vector<Floats> values(count * accessor.columns);
    const auto take = [&](const std::byte* element, std::size_t index) {
        for (std::size_t column = 0; column < accessor.columns; ++column) {
            transcode(accessor.format, element + column * accessor.column_stride(), floats,
                      reinterpret_cast<std::byte*>(values[index * accessor.columns + column].data()));
        }
    };
    for (std::size_t k = 0; accessor.data && k < count; ++k)
        take(&buffers.bytes(*accessor.data)[k * accessor.stride], k);
    for (std::size_t k = 0; accessor.sparse && k < accessor.sparse->count; ++k) {
        const std::size_t index = sparse_index(buffers, *accessor.sparse, k);
        if (index >= count) break;
        take(&buffers.bytes(accessor.sparse->values)[k * accessor.columns * accessor.column_stride()], index);
    }
    return values;
}

std::optional<Topology> topology_of(const JsonObject& primitive) {
    constexpr std::array<std::optional<Topology>, 7> modes{
        {{}, {}, {}, {}, Topology::list, Topology::strip, Topology::fan}};
    const std::size_t mode = primitive.optional_number("mode").value_or(4);
    if (mode >= modes.size()) fail("$0.mode is $1; modes go from 0 to 6.", primitive.where(), mode);
    return modes[mode];
}

}  // namespace clmarshal::gltf
