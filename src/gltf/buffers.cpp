#include "buffers.hpp"

#include <clmarshal/util.hpp>

#include "extensions.hpp"
#include "uri.hpp"

namespace clmarshal::gltf {

using util::fail;

Buffers::Buffers(const JsonObject& root, std::span<std::byte> binary, const std::filesystem::path& folder) {
    for (const JsonObject& buffer : root.objects("buffers")) {
        const std::size_t length = buffer.number("byteLength");
        if (length == 0) fail("$0.byteLength is 0.", buffer.where());
        const std::span<std::byte> found = load(buffer, binary, folder);
        if (!found.empty() && found.size() < length)
            fail("$0 is truncated: byteLength is $1, but there are $2 bytes.", buffer.where(), length,
                 found.size());
        stored_bytes_ += all_.emplace_back(found.first(std::min(length, found.size()))).size();
    }
    own_ = all_.size();
}

std::span<std::byte> Buffers::load(const JsonObject& buffer, std::span<std::byte> binary,
                                   const std::filesystem::path& folder) {
    const std::string uri(buffer.has("uri") ? buffer.string("uri") : "");
    if (uri.empty() && !all_.empty()) return {};
    if (uri.empty()) {
        // Some exporters do not pad the JSON that comes before the chunk.
        const bool aligned = reinterpret_cast<std::uintptr_t>(binary.data()) % 4 == 0;
        return aligned ? binary : made_.emplace_back(binary.begin(), binary.end());
    }
    try {
        if (uri.starts_with("data:")) return made_.emplace_back(decode_data_uri(uri));
        const std::filesystem::path& file = files_.emplace_back(folder / unescape(uri));
        // Its views are decoded from another buffer, so its file may be missing.
        const std::optional<JsonObject> meshopt = buffer.extension(meshopt_extension);
        return meshopt && meshopt->flag("fallback") ? std::span<std::byte>()
                                                    : mapped_.emplace_back(file).bytes();
    } catch (const Error& error) {
        fail("$0.uri $1: $2", buffer.where(), util::quote(uri), error.what());
    }
}

Range Buffers::named_by(const JsonObject& view) const {
    const Range range{view.number("buffer"), view.optional_number("byteOffset").value_or(0),
                      view.number("byteLength")};
    if (range.buffer >= own_)
        fail("$0 refers to buffers[$1], but the file has $2.", view.where(), range.buffer, own_);
    if (!has_data(range.buffer))
        fail(
            "$0 is in buffers[$1], which has no data: it has no uri and is no GLB chunk, or is only a "
            "fallback.",
            view.where(), range.buffer);
    if (range.offset + range.size > all_[range.buffer].size()) {
        fail("$0 ends at byte $1, past the $2 bytes of buffers[$3].", view.where(), range.offset + range.size,
             all_[range.buffer].size(), range.buffer);
    }
    return range;
}

Range Buffers::allocate(std::size_t size) {
    constexpr std::size_t shared_bytes = std::size_t{16} << 20U;
    const std::size_t taken = util::round_up(size + 1, 16);  // OpenCL has no empty buffers
    if (all_.size() == own_ || made_.back().size() + taken > made_.back().capacity()) {
        made_.emplace_back().reserve(std::max(taken, shared_bytes));
        all_.emplace_back();
    }
    std::vector<std::byte>& memory = made_.back();
    memory.resize(memory.size() + taken);  // within its capacity, so nothing moves
    all_.back() = memory;
    return {all_.size() - 1, memory.size() - taken, size};
}

}  // namespace clmarshal::gltf
