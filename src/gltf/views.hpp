// Buffer views as plain bytes. A compressed one is decoded when it is first asked for.
#pragma once

#include "document.hpp"

namespace clmarshal::gltf {

/// What a file may make us hold beyond its own buffers, so that a small file cannot take all memory.
inline constexpr std::size_t max_extra_bytes = std::size_t{256} << 20U;
/// Decoded data may also be this many times the size of the file's buffers.
inline constexpr std::size_t max_expansion = 128;

class Views {
public:
    explicit Views(Document& document) : document_(document) {}

    Document& document() const { return document_; }

    /// The bytes of `view`, which is bufferViews[index].
    Range range(std::size_t index, const JsonObject& view);

    /// Call this before decoding anything. It throws if all the file's compressed data together would pass
    /// the limit.
    void require_room_to_decode();

private:
    Document& document_;
    std::map<std::size_t, Range> decoded_;
    bool has_room_ = false;
};

}  // namespace clmarshal::gltf
