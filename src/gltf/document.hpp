// A glTF or GLB file: its JSON, and its buffers in memory. Properties are checked as they are read.
#pragma once

#include <map>

#include "buffers.hpp"
#include "container.hpp"

namespace clmarshal::gltf {

class Document {
public:
    /// `file` must outlive the document: a GLB's binary chunk is used where it lies. Other buffers are looked
    /// for in `folder`.
    Document(std::span<std::byte> file, const std::filesystem::path& folder);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    const JsonObject& root() const { return root_; }
    /// The length of a top-level array, such as "nodes".
    std::size_t count(std::string_view kind) const { return list(kind).size(); }
    /// Throws an error that says that `referrer` refers to nothing, unless `kind[index]` is there.
    void require(std::string_view kind, std::size_t index, std::string_view referrer) const;
    /// `kind[index]`, which require() has checked first.
    JsonObject element(std::string_view kind, std::size_t index, std::string_view referrer) const;
    /// The element of `kind` whose index is `owner[key]`.
    JsonObject follow(const JsonObject& owner, std::string_view key, std::string_view kind) const {
        return element(kind, owner.number(key), owner.where());
    }

    const Buffers& buffers() const { return buffers_; }
    Buffers& buffers() { return buffers_; }

private:
    const std::vector<JsonValue>& list(std::string_view kind) const;

    Chunks chunks_;
    simdjson::dom::parser parser_;
    JsonObject root_;
    /// simdjson reaches an array's element only by walking there.
    mutable std::map<std::string, std::vector<JsonValue>, std::less<>> lists_;
    Buffers buffers_;
};

/// Tells glTF from layout JSON, which has no "asset" key.
bool looks_like_gltf(std::string_view file);

/// A mesh's primitives.
std::vector<JsonObject> primitives_of(const JsonObject& mesh);

}  // namespace clmarshal::gltf
