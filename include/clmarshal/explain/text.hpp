#pragma once

#include "byte_map.hpp"

namespace clmarshal {

/// A byte map for the terminal, and where a native OpenCL struct or a GLSL block would put each field.
inline std::string explain(const Layout& layout) {
    using namespace detail;
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    constexpr std::size_t row_bytes = 64;
    const std::vector<ByteMap> maps = byte_maps(layout);
    const std::vector<Member> fields = leaves(layout);

    std::string out = headline(maps.front()) + "\n\n";
    for (const ByteMap& map : maps) {
        std::string row = "  " + pad_right(map.title, 7);
        for (const ByteRun& run : map.runs) {
            for (std::size_t at = run.begin; at < run.end; ++at) {
                if (at % row_bytes == 0 && at != 0) row += '\n' + pad_left(text("$0", at), 9);
                if (at % 4 == 0) row += ' ';
                row += run.field == ByteRun::padding ? '.' : letters[run.field % letters.size()];
            }
        }
        out += row + (map.layout.stride > most_bytes_shown ? " (and more)\n" : "\n");
    }

    Table table{{"", "field", "format"}};
    for (std::size_t k = 0; k < fields.size(); ++k)
        table.push_back(
            {std::string(1, letters[k % letters.size()]), fields[k].path(), describe_leaf(fields[k])});
    table.push_back({"", "(stride)", ""});
    for (const ByteMap& map : maps) {
        const std::vector<Member> placed = leaves(map.layout);
        table.front().push_back(map.title + ' ');
        for (std::size_t k = 0; k < fields.size(); ++k)
            table[k + 1].push_back(
                text("$0$1", placed[k].offset, misreads(fields[k], placed[k]) ? "*" : " "));
        table.back().push_back(
            text("$0$1", map.layout.stride, map.layout.stride != layout.stride ? "*" : " "));
    }
    return text("$0\n$1\n  . is padding. * marks an offset, stride or format that differs from the host's.\n",
                out, print_table(table, 3));
}

}  // namespace clmarshal
