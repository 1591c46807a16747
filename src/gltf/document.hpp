// A glTF or GLB file: its JSON, and its buffers in memory. Properties are checked as they are read.
#pragma once

#include <clmarshal/json/object.hpp>
#include <deque>

#include "../files.hpp"
#include "container.hpp"

namespace clmarshal::gltf {

using detail::JsonObject;

class Document {
public:
    /// `file` must outlive the document: a GLB's binary chunk is used where it lies. Other buffers are looked
    /// for in `folder`.
    Document(std::span<std::byte> file, const std::filesystem::path& folder);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    const JsonObject& root() const { return root_; }
    /// The length of a top-level array, such as "nodes".
    std::size_t count(std::string_view kind) const { return root_.array(kind).size(); }
    /// `kind[index]`, or an error that says that `referrer` refers to nothing.
    JsonObject element(std::string_view kind, std::size_t index, std::string_view referrer) const;
    /// The element of `kind` whose index is `owner[key]`.
    JsonObject follow(const JsonObject& owner, std::string_view key, std::string_view kind) const {
        return element(kind, owner.number(key), owner.where());
    }

    const std::vector<std::span<std::byte>>& buffers() const { return buffers_; }
    /// The other files that were read.
    const std::vector<std::filesystem::path>& buffer_files() const { return buffer_files_; }

private:
    std::span<std::byte> load(const JsonObject& buffer, const std::filesystem::path& folder);

    Chunks chunks_;
    nlohmann::json json_;
    JsonObject root_;
    std::deque<cli::MappedFile> mapped_;
    std::deque<std::vector<std::byte>> decoded_;
    std::vector<std::span<std::byte>> buffers_;
    std::vector<std::filesystem::path> buffer_files_;
};

/// Tells glTF from layout JSON, which has no "asset" key.
bool looks_like_gltf(std::string_view file);

/// A mesh's primitives.
std::vector<JsonObject> primitives_of(const JsonObject& mesh);

}  // namespace clmarshal::gltf
