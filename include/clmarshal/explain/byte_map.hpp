// What the terminal and SVG pictures both show: one record's bytes, here and under each set of block rules.
#pragma once

#include "../layout/block_layout.hpp"

namespace clmarshal::detail {

/// Neighbouring bytes of one field, or of padding.
struct ByteRun {
    static constexpr std::size_t padding = SIZE_MAX;
    std::size_t field = padding;  ///< into leaves()
    std::size_t begin = 0;
    std::size_t end = 0;
};

struct ByteMap {
    std::string title;
    Layout layout;
    std::vector<ByteRun> runs{};  ///< up to most_bytes_shown
    std::size_t padding = 0;
};

/// A picture shows this many bytes at most; the table has every field.
inline constexpr std::size_t most_bytes_shown = 256;

inline ByteMap byte_map(std::string title, Layout layout) {
    ByteMap map{std::move(title), std::move(layout)};
    std::vector<std::uint8_t> used(map.layout.stride);
    std::vector<std::size_t> owner(std::min(map.layout.stride, most_bytes_shown), ByteRun::padding);
    std::size_t field = 0;
    for (const Member& leaf : leaves(map.layout)) {
        const std::size_t size = leaf.format()->size;
        for (std::size_t e = 0; e < leaf.element_count() && leaf.element_offset(e) < owner.size(); ++e) {
            const std::size_t at = leaf.element_offset(e);
            // Where fields share a byte, the first has it.
            std::replace(&owner[at], &owner[at] + std::min(size, owner.size() - at), ByteRun::padding, field);
        }
        ++field;
        for_each_byte(leaf, [&](std::size_t at, std::uint8_t /*bits*/) { used[at] = 1; });
    }
    map.padding = static_cast<std::size_t>(std::count(used.begin(), used.end(), 0));
    for (std::size_t at = 0; at < owner.size(); ++at) {
        if (map.runs.empty() || map.runs.back().field != owner[at]) map.runs.push_back({owner[at], at, at});
        ++map.runs.back().end;
    }
    return map;
}

/// The layout itself comes first.
inline std::vector<ByteMap> byte_maps(const Layout& layout) {
    validate(layout);
    std::vector<ByteMap> maps{byte_map("host", layout)};
    for (const BlockRules rules :
         {BlockRules::opencl, BlockRules::std140, BlockRules::std430, BlockRules::scalar}) {
        maps.push_back(
            byte_map(rules == BlockRules::opencl ? "OpenCL" : name_of(rules), place_fields(layout, rules)));
    }
    return maps;
}

/// Whether a native declaration would read the field wrongly: from another place, or as another format.
inline bool misreads(const Member& host, const Member& native) {
    return host.offset != native.offset || host.dimensions != native.dimensions ||
           host.format() != native.format();
}

inline std::string headline(const ByteMap& host) {
    return text("$0: $1 bytes, aligned to $2, $3", host.layout.name, host.layout.stride,
                host.layout.alignment,
                host.padding == 0 ? "no padding" : text("$0 of them padding", host.padding));
}

}  // namespace clmarshal::detail
