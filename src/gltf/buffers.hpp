// The bytes behind a document: the file's own buffers, then those that decoding fills.
#pragma once

#include <deque>

#include "../files.hpp"
#include "json.hpp"

namespace clmarshal::gltf {

/// Bytes of one of the buffers.
struct Range {
    std::size_t buffer = 0;
    std::size_t offset = 0;
    std::size_t size = 0;
};

class Buffers {
public:
    /// A GLB's `binary` chunk is used where it lies. Other files are looked for in `folder`.
    Buffers(const JsonObject& root, std::span<std::byte> binary, const std::filesystem::path& folder);

    std::span<std::byte> whole(std::size_t buffer) const { return all_[buffer]; }
    std::span<std::byte> bytes(const Range& range) const {
        return all_[range.buffer].subspan(range.offset, range.size);
    }
    /// The bytes that a buffer view, or its compressed twin, names by `buffer`, `byteOffset` and
    /// `byteLength`.
    Range named_by(const JsonObject& view) const;
    /// Whether one of the file's buffers has data. One that only stands for decoded views need not.
    bool has_data(std::size_t buffer) const { return buffer < own_ && !all_[buffer].empty(); }

    /// Room for decoded data, aligned to 16. Small pieces share a buffer, so that their draws can share a
    /// launch.
    Range allocate(std::size_t size);

    /// The size of the file's own buffers.
    std::size_t stored_bytes() const { return stored_bytes_; }
    /// The other files that the document names.
    const std::vector<std::filesystem::path>& files() const { return files_; }

private:
    std::span<std::byte> load(const JsonObject& buffer, std::span<std::byte> binary,
                              const std::filesystem::path& folder);

    std::vector<std::span<std::byte>> all_;
    std::size_t own_ = 0;
    std::size_t stored_bytes_ = 0;
    std::vector<std::filesystem::path> files_;
    std::deque<cli::MappedFile> mapped_;
    std::deque<std::vector<std::byte>> made_;
};

}  // namespace clmarshal::gltf
