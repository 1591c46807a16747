#include "draco.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "extensions.hpp"

namespace clmarshal::gltf {
namespace {

using util::fail;

struct MeshCounts {
    std::uint32_t vertices = 0;
    std::uint32_t faces = 0;
};

std::size_t declared_count(const Document& document, const JsonObject& owner, std::string_view key) {
    return std::min<std::size_t>(document.follow(owner, key, "accessors").number("count"), UINT32_MAX);
}

std::size_t declared_faces(const Document& document, const JsonObject& primitive) {
    const std::size_t corners = primitive.has("indices")
                                    ? declared_count(document, primitive, "indices")
                                    : declared_count(document, primitive.object("attributes"), "POSITION");
    return triangle_count(topology_of(primitive).value_or(Topology::list), corners);
}

/// What Draco will allocate for, from the start of a stream of version 2.2, the one that glTF names.
std::optional<MeshCounts> stream_counts(draco::DecoderBuffer stream) {
    draco::DracoHeader header{};
    draco::GeometryMetadata metadata;
    if (!draco::PointCloudDecoder::DecodeHeader(&stream, &header).ok() ||
        header.encoder_type != draco::TRIANGULAR_MESH || header.version_major != 2 ||
        header.version_minor != 2)
        return std::nullopt;
    if ((header.flags & METADATA_FLAG_MASK) != 0 &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&stream, &metadata))
        return std::nullopt;
    MeshCounts counts;
    std::uint8_t traversal = 0;
    const bool read =
        header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING
            ? draco::DecodeVarint(&counts.faces, &stream) && draco::DecodeVarint(&counts.vertices, &stream)
            : stream.Decode(&traversal) && draco::DecodeVarint(&counts.vertices, &stream) &&
                  draco::DecodeVarint(&counts.faces, &stream);
    return read ? std::optional(counts) : std::nullopt;
}

/// In glTF's numbering, or 0.
std::size_t component_type(draco::DataType type) {
    switch (type) {
        case draco::DT_INT8: return 5120;
        case draco::DT_UINT8: return 5121;
        case draco::DT_INT16: return 5122;
        case draco::DT_UINT16: return 5123;
        case draco::DT_UINT32: return 5125;
        case draco::DT_FLOAT32: return 5126;
        default: return 0;
    }
}

}  // namespace

std::optional<JsonObject> draco_of(const Document& document, const JsonObject& primitive) {
    std::optional<JsonObject> compressed = primitive.extension(draco_extension);
    if (!compressed || !primitive.object("attributes").has("POSITION")) return std::nullopt;
    const bool has_fallback =
        document.follow(primitive.object("attributes"), "POSITION", "accessors").has("bufferView") &&
        (!primitive.has("indices") || document.follow(primitive, "indices", "accessors").has("bufferView"));
    return has_fallback ? std::nullopt : std::move(compressed);
}

std::size_t draco_size(const Document& document, const JsonObject& primitive, const JsonObject& compressed) {
    // Draco decodes every attribute, and one has at most four numbers of four bytes.
    constexpr std::size_t attribute_bytes = 16;
    const std::size_t attributes = std::max<std::size_t>(compressed.object("attributes").keys().size(), 1);
    return declared_faces(document, primitive) * 3 * sizeof(std::uint32_t) +
           declared_count(document, primitive.object("attributes"), "POSITION") * attributes *
               attribute_bytes;
}

DracoMesh::DracoMesh(Document& document, const JsonObject& primitive, JsonObject compressed, Range data)
    : buffers_(document.buffers()), compressed_(std::move(compressed)) {
    const std::string& name = compressed_.where();
    draco::DecoderBuffer stream;
    stream.Init(reinterpret_cast<const char*>(buffers_.bytes(data).data()), data.size);
    const std::optional<MeshCounts> counts = stream_counts(stream);
    if (!counts) fail("$0: the compressed data is damaged, or is no Draco mesh of version 2.2.", name);
    const std::size_t faces = declared_faces(document, primitive);
    const std::size_t vertices = declared_count(document, primitive.object("attributes"), "POSITION");
    if (counts->faces > faces || counts->vertices > std::max(vertices, 3 * faces)) {
        fail(
            "$0: the compressed data is damaged. It claims $1 triangles and $2 vertices, where the accessors "
            "have $3 and $4.",
            name, counts->faces, counts->vertices, faces, vertices);
    }
    try {
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&stream);
        if (!decoded.ok())
            fail("$0: the compressed data is damaged. Draco says: $1", name, decoded.status().error_msg());
        mesh_ = std::move(decoded).value();
    } catch (const std::length_error&) {
        fail("$0: the compressed data is damaged, and asks for more memory than there can be.", name);
    } catch (const std::bad_alloc&) {
        fail("$0: the compressed data is damaged, or too large for this machine's memory.", name);
    }
}

DracoMesh::~DracoMesh() = default;

void DracoMesh::fill(Accessor& accessor, std::string_view attribute, Use use) const {
    const std::size_t id = compressed_.object("attributes").number(attribute);
    const draco::PointAttribute* values =
        id <= UINT32_MAX ? mesh_->GetAttributeByUniqueId(static_cast<std::uint32_t>(id)) : nullptr;
    if (values == nullptr)
        fail("$0.attributes.$1 is $2, but the compressed data has no such attribute.", compressed_.where(),
             attribute, id);
    // Some encoders turn joints into floats.
    const Use stored_use = values->data_type() == draco::DT_FLOAT32 ? Use::attribute : use;
    const Encoding declared = accessor.format->encoding;
    const Format format = find_format(component_type(values->data_type()), values->num_components(),
                                      declared == Encoding::unorm || declared == Encoding::snorm, stored_use);
    if (!format || format->components != accessor.format->components)
        fail("$0: the compressed $1 is not of the type that $2 declares.", compressed_.where(), attribute,
             accessor.name());
    accessor = Accessor::tight(accessor.index, format,
                               buffers_.allocate(std::size_t{mesh_->num_points()} * format->size));
    std::byte* into = buffers_.bytes(*accessor.data).data();
    for (draco::PointIndex point(0); point < mesh_->num_points(); ++point, into += format->size) {
        if ((!values->is_mapping_identity() && point.value() >= values->indices_map_size()) ||
            values->mapped_index(point).value() >= values->size())
            fail("$0: the compressed data is damaged. Vertex $1 has no $2.", compressed_.where(),
                 point.value(), attribute);
        std::memcpy(into, values->GetAddressOfMappedIndex(point), format->size);
    }
}

Accessor DracoMesh::indices() const {
    constexpr std::size_t face_bytes = 3 * sizeof(std::uint32_t);
    const Range range = buffers_.allocate(mesh_->num_faces() * face_bytes);
    for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
        const auto& [a, b, c] = mesh_->face(face);
        const std::array<std::uint32_t, 3> corners{a.value(), b.value(), c.value()};
        std::memcpy(&buffers_.bytes(range)[face.value() * face_bytes], corners.data(), face_bytes);
    }
    return Accessor::tight(0, "uint32", range);
}

}  // namespace clmarshal::gltf
