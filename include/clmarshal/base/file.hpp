#pragma once

#include <array>
#include <cstdio>
#include <optional>
#include <string>

namespace clmarshal::detail {

/// Nothing if the file cannot be read. It spares users the compile time of <fstream>.
inline std::optional<std::string> read_file(const std::string& path) {
    std::FILE* file = std::fopen(path.c_str(), "rb");
    if (file == nullptr) return std::nullopt;
    std::string content;
    std::array<char, 4096> piece{};
    while (const std::size_t size = std::fread(piece.data(), 1, piece.size(), file))
        content.append(piece.data(), size);
    const bool whole = std::ferror(file) == 0;
    std::fclose(file);
    return whole ? std::optional(std::move(content)) : std::nullopt;
}

}  // namespace clmarshal::detail
