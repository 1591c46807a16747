#include "accessor.hpp"

#include <clmarshal/codec/codec.hpp>
#include <clmarshal/layout/builder.hpp>

namespace clmarshal::gltf {
namespace {

using detail::fail;
using detail::text;

Format component_format(int component_type, bool normalized, Use use, const std::string& name) {
    if (component_type == TINYGLTF_COMPONENT_TYPE_FLOAT && use != Use::indices) return "float32";
    const bool is_signed =
        component_type == TINYGLTF_COMPONENT_TYPE_BYTE || component_type == TINYGLTF_COMPONENT_TYPE_SHORT;
    const bool is_unsigned = component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE ||
                             component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
                             component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    if (!is_unsigned && !(is_signed && use == Use::attribute)) {
        fail("$0.componentType is $1, which $2 cannot have.", name, component_type,
             use == Use::indices ? "indices" : "an attribute");
    }
    const char* family = use != Use::attribute ? "int" : normalized ? "norm" : "scaled";
    return text("$0$1$2", is_signed ? "s" : "u", family,
                8 * tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(component_type)));
}

/// `size` bytes from byte `offset` of a view.
Range locate(const Document& document, int view_index, std::size_t offset, std::size_t size,
             const std::string& name) {
    const tinygltf::BufferView& view = element(document.model().bufferViews, view_index, "bufferViews", name);
    const std::string view_name = text("bufferViews[$0]", view_index);
    const std::size_t available = element(document.buffers(), view.buffer, "buffers", view_name).size();
    if (view.byteOffset + view.byteLength > available) {
        fail("$0 ends at byte $1, past the $2 bytes of buffers[$3].", view_name,
             view.byteOffset + view.byteLength, available, view.buffer);
    }
    if (offset + size > view.byteLength)
        fail("$0 ends at byte $1, past the $2 bytes of $3.", name, offset + size, view.byteLength, view_name);
    return {static_cast<std::size_t>(view.buffer), view.byteOffset + offset, size};
}

const std::byte* start_of(const Document& document, const Range& range) {
    return &document.buffers()[range.buffer][range.offset];
}

std::size_t sparse_index(const Document& document, const Sparse& sparse, std::size_t k) {
    return detail::read_channel(start_of(document, sparse.indices) + k * sparse.index_size,
                                {0, 8 * static_cast<unsigned>(sparse.index_size)});
}

Sparse describe_sparse(const Document& document, const tinygltf::Accessor& source, Format format,
                       const std::string& name) {
    if (source.sparse.count < 1) fail("$0.count must be at least 1.", name);
    Sparse sparse;
    sparse.count = static_cast<std::size_t>(source.sparse.count);
    sparse.index_size =
        component_format(source.sparse.indices.componentType, false, Use::indices, name + ".indices")->size;
    // The offsets are ints in some releases of tinygltf.
    const auto part = [&](const auto& where, std::size_t size, const char* suffix) {
        return locate(document, where.bufferView, static_cast<std::uint32_t>(where.byteOffset),
                      sparse.count * size, name + suffix);
    };
    sparse.indices = part(source.sparse.indices, sparse.index_size, ".indices");
    sparse.values = part(source.sparse.values, format->size, ".values");
    for (std::size_t k = 0; k < sparse.count; ++k) {
        const std::size_t index = sparse_index(document, sparse, k);
        if (index >= source.count)
            fail("$0.indices[$1] is $2, past the accessor's $3 elements.", name, k, index, source.count);
        if (k > 0 && index <= sparse_index(document, sparse, k - 1))
            fail("$0.indices[$1] is $2, but they must increase.", name, k, index);
    }
    return sparse;
}

}  // namespace

Accessor describe_accessor(const Document& document, int index, Use use, const std::string& referrer) {
    const tinygltf::Accessor& source = element(document.model().accessors, index, "accessors", referrer);
    const std::string name = text("accessors[$0]", index);
    const bool vector = source.type == TINYGLTF_TYPE_VEC2 || source.type == TINYGLTF_TYPE_VEC3 ||
                        source.type == TINYGLTF_TYPE_VEC4;
    if (source.type != TINYGLTF_TYPE_SCALAR && !(vector && use != Use::indices)) {
        fail("$0.type must be $1 for $2.", name, use == Use::indices ? "SCALAR" : "SCALAR or a vector",
             referrer);
    }
    if (source.count > UINT32_MAX) fail("$0.count is $1; the limit is $2.", name, source.count, UINT32_MAX);
    const Format format = detail::vector_format(
        component_format(source.componentType, source.normalized, use, name),
        static_cast<std::size_t>(tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(source.type))));
    Accessor accessor{element_layout(format), source.count, {}, {}};
    if (source.bufferView >= 0) {
        Layout& layout = accessor.layout;
        const std::size_t stride =
            element(document.model().bufferViews, source.bufferView, "bufferViews", name).byteStride;
        if (stride != 0 && (stride < format->size || (use == Use::indices && stride != format->size))) {
            fail("$0 has elements of $1 bytes, but bufferViews[$2].byteStride is $3.", name, format->size,
                 source.bufferView, stride);
        }
        layout.stride = stride != 0 ? stride : format->size;
        accessor.data =
            locate(document, source.bufferView, source.byteOffset, layout.bytes_for(source.count), name);
        const auto address =
            reinterpret_cast<std::uintptr_t>(document.buffers()[accessor.data->buffer].data());
        layout.alignment =
            detail::alignment_after(layout.alignment, layout.stride | accessor.data->offset | address);
        if (use == Use::indices && layout.alignment < format->size) {
            fail("$0 starts at byte $1 of its buffer, but indices must be aligned to their size, $2.", name,
                 accessor.data->offset, format->size);
        }
    }
    if (source.sparse.isSparse) accessor.sparse = describe_sparse(document, source, format, name + ".sparse");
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
