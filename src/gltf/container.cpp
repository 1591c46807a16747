#include "container.hpp"

#include <clmarshal/util.hpp>
#include <cstring>

namespace clmarshal::gltf {
namespace {

using util::fail;

std::uint32_t word_at(std::span<const std::byte> bytes, std::size_t at) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[at], sizeof(word));
    return word;
}

}  // namespace

Chunks split_container(std::span<std::byte> file) {
    constexpr std::uint32_t magic = 0x46546C67;
    constexpr std::uint32_t json_chunk = 0x4E4F534A;
    constexpr std::uint32_t binary_chunk = 0x004E4942;
    if (file.size() < 4 || word_at(file, 0) != magic) return {file, {}};
    if (file.size() < 20)
        fail("The GLB is truncated: its headers take 20 bytes, and the file has $0.", file.size());
    if (word_at(file, 4) != 2) fail("This is GLB version $0; only version 2 is read.", word_at(file, 4));
    if (word_at(file, 8) > file.size())
        fail("The GLB is truncated: its header gives $0 bytes, and the file has $1.", word_at(file, 8),
             file.size());
    Chunks chunks;
    for (std::size_t at = 12; at + 8 <= word_at(file, 8); at += 8 + std::size_t{word_at(file, at)}) {
        if (word_at(file, at) > file.size() - at - 8)
            fail("The GLB is truncated: the chunk at byte $0 runs past the end.", at);
        const std::span<std::byte> content = file.subspan(at + 8, word_at(file, at));
        if (at == 12 && word_at(file, at + 4) == json_chunk) chunks.json = content;
        if (chunks.binary.empty() && word_at(file, at + 4) == binary_chunk) chunks.binary = content;
    }
    if (chunks.json.empty()) fail("The GLB does not start with a JSON chunk.");
    return chunks;
}

}  // namespace clmarshal::gltf
