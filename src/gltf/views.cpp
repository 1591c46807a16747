#include "views.hpp"

#include "draco.hpp"
#include "meshopt.hpp"

namespace clmarshal::gltf {

using util::fail;

Range Views::range(std::size_t index, const JsonObject& view) {
    const std::optional<JsonObject> compressed = meshopt_of(document_.buffers(), view);
    if (!compressed) return document_.buffers().named_by(view);
    if (const auto known = decoded_.find(index); known != decoded_.end()) return known->second;
    require_room_to_decode();
    if (meshopt_size(*compressed) != view.number("byteLength")) {
        fail("$0 decodes to $1 bytes, but the view's byteLength is $2.", compressed->where(),
             meshopt_size(*compressed), view.number("byteLength"));
    }
    return decoded_[index] = decode_meshopt(document_.buffers(), *compressed);
}

void Views::require_room_to_decode() {
    if (has_room_) return;
    std::size_t room = max_extra_bytes + max_expansion * document_.buffers().stored_bytes();
    const auto take = [&](const JsonObject& compressed, std::size_t bytes) {
        if (bytes > room) {
            fail(
                "With the $0 bytes of $1, decoded data would pass the limit: $2 times the size of the file's "
                "buffers, and $3 bytes more.",
                bytes, compressed.where(), max_expansion, max_extra_bytes);
        }
        room -= bytes;
    };
    for (const JsonObject& view : document_.root().objects("bufferViews")) {
        if (const auto compressed = meshopt_of(document_.buffers(), view))
            take(*compressed, meshopt_size(*compressed));
    }
    for (const JsonObject& mesh : document_.root().objects("meshes")) {
        for (const JsonObject& primitive : mesh.objects("primitives")) {
            if (const auto compressed = draco_of(document_, primitive))
                take(*compressed, draco_size(document_, primitive, *compressed));
        }
    }
    has_room_ = true;
}

}  // namespace clmarshal::gltf
