// A glTF or GLB file, loaded by tinygltf after the checks that tinygltf leaves out.
#pragma once

#include <tiny_gltf.h>

#include <clmarshal/base/error.hpp>
#include <deque>

#include "../files.hpp"

namespace clmarshal::gltf {

class Document {
public:
    /// `file` must outlive the document: a GLB's binary chunk is used where it lies. Other buffers are looked
    /// for in `folder`.
    Document(std::span<std::byte> file, const std::filesystem::path& folder);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    const tinygltf::Model& model() const { return model_; }
    const std::vector<std::span<std::byte>>& buffers() const { return buffers_; }
    /// The other files that were read.
    const std::vector<std::filesystem::path>& buffer_files() const { return buffer_files_; }

private:
    tinygltf::Model model_;
    std::deque<cli::MappedFile> mapped_;
    std::vector<std::span<std::byte>> buffers_;
    std::vector<std::filesystem::path> buffer_files_;
};

/// Tells glTF from layout JSON, which has no "asset" key.
bool looks_like_gltf(std::string_view file);

/// `items[index]`, or an error that says who refers to nothing.
template <class T>
const T& element(const std::vector<T>& items, int index, std::string_view kind, std::string_view referrer) {
    if (index < 0 || static_cast<std::size_t>(index) >= items.size()) {
        detail::fail("$0 refers to $1[$2], but the file has $3.", referrer, kind, index, items.size());
    }
    return items[static_cast<std::size_t>(index)];
}

}  // namespace clmarshal::gltf
