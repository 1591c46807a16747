#pragma once

#include "../lower/values.hpp"
#include "../targets/glsl/spelling.hpp"
#include "../targets/opencl/spelling.hpp"
#include "byte_map.hpp"

namespace clmarshal {

namespace detail {

/// How each field must be declared to lie where the tables say. `float a[4]`, say, is taken for a vector.
inline std::string assumed_declarations(const Layout& layout) {
    const GlslTarget glsl;
    const Layout in_opencl = place_fields(layout, BlockRules::opencl);
    const Layout in_glsl = place_fields(layout, BlockRules::std430);
    const std::vector<Member> opencl_members = members(in_opencl);
    const std::vector<Member> glsl_members = members(in_glsl);
    const auto declared = [](const Member& member, const ir::Target& target) {
        return target.declaration(ir::type_of(member.field(), target), member.path(), ir::Role::member);
    };
    Table table{{"OpenCL", "std140, std430 and scalar"}};
    for (std::size_t k = 0; k < opencl_members.size(); ++k)
        table.push_back({declared(opencl_members[k], opencl_target()), declared(glsl_members[k], glsl)});
    return print_table(table, 2);
}

}  // namespace detail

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
    return text(
        "$0\n$1\n  . is padding. * marks an offset, stride or format that differs from the host's.\n  The "
        "columns assume these declarations:\n\n$2",
        out, print_table(table, 3), assumed_declarations(layout));
}

}  // namespace clmarshal
