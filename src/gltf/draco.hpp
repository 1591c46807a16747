// Primitives that Draco has compressed.
#pragma once

#include <memory>

#include "accessor.hpp"

namespace draco {
class Mesh;
}

namespace clmarshal::gltf {

/// The extension that describes the primitive's compressed data, unless the file has its positions
/// uncompressed too.
std::optional<JsonObject> draco_of(const Document& document, const JsonObject& primitive);

/// The bytes that the primitive's accessors declare, once decoded.
std::size_t draco_size(const Document& document, const JsonObject& primitive, const JsonObject& compressed);

/// A decoded primitive, which is always a list of triangles.
class DracoMesh {
public:
    /// `data` is the buffer view that `compressed` names.
    DracoMesh(Document& document, const JsonObject& primitive, JsonObject compressed, Range data);
    DracoMesh(const DracoMesh&) = delete;
    DracoMesh& operator=(const DracoMesh&) = delete;
    ~DracoMesh();

    bool has(std::string_view attribute) const { return compressed_.object("attributes").has(attribute); }
    /// Puts the attribute's values behind the accessor that declares it. As in viewers, their type and number
    /// are those that were decoded.
    void fill(Accessor& accessor, std::string_view attribute, Use use) const;
    Accessor indices() const;

private:
    Buffers& buffers_;
    JsonObject compressed_;
    std::unique_ptr<draco::Mesh> mesh_;
};

}  // namespace clmarshal::gltf
