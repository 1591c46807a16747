// The source of the self-tests that move many whole records at once: through the work-group accessors, or
// through a bulk kernel.
#pragma once

#include "../print/opencl.hpp"
#include "probe_code.hpp"

namespace clmarshal::detail {

/// For each layout, `cm_show_Name(&value, lanes, i)`, which writes a decoded record to the lanes of record i,
/// and `cm_make_Name(&value, lanes, i)`, which reads one from there. Counters have no lanes.
inline std::string lane_functions(const std::vector<Layout>& layouts) {
    const Dialect dialect(Language::opencl);
    std::string source;
    for (const Layout& layout : distinct_layouts(layouts)) {
        const Layout named = with_device_names(layout, Language::opencl);
        std::vector<Member> values = leaves(named);
        std::erase_if(values, [](const Member& leaf) { return leaf.field().is_counter(); });
        std::size_t lanes = 0;
        for (const Member& leaf : values) lanes += leaf.element_count() * lanes_of(leaf.format());
        Writer out;
        for (const bool shows : {true, false}) {
            const std::string name = text("cm_$0_$1", shows ? "show" : "make", layout.name);
            const std::string parameters =
                text("$0$1* cm_v, global uint* cm_lanes", shows ? "const " : "", opencl_value_type(layout));
            for (std::size_t first = 0; first < values.size(); first += probe_part_members) {
                out.open("CM_APART uint $0_part$1($2, uint cm_lane)", name, first, parameters);
                for (std::size_t k = first; k < std::min(first + probe_part_members, values.size()); ++k) {
                    visit_elements(out, dialect, named, values[k], [&](const Visited& at) {
                        out.line(shows ? "const $0 cm_x = (*cm_v)$1;" : "$0 cm_x;", at.type, at.member);
                        print_lanes(out, dialect, values[k].field(), "cm_lanes", shows);
                        if (!shows) out.line("(*cm_v)$0 = cm_x;", at.member);
                    });
                }
                out.line("return cm_lane;");
                out.close();
            }
            out.open("CM_INLINE void $0($1, ulong cm_i)", name, parameters);
            out.line("uint cm_lane = (uint)cm_i * $0u;", lanes);
            for (std::size_t first = 0; first < values.size(); first += probe_part_members)
                out.line("cm_lane = $0_part$1(cm_v, cm_lanes, cm_lane);", name, first);
            out.close();
        }
        source += hide_macros(macro_like_members(named), out.source());
    }
    return source;
}

/// Which records the tests of appends and filters keep.
constexpr bool probe_keeps(std::size_t index) { return index % 3 != 1; }
inline std::string probe_keeps_code(std::string_view index) { return text("$0 % 3 != 1", index); }

/// No other kernel's name may be the start of it: Oclgrind would charge that kernel for its local memory.
inline std::string group_probe_name(const Layout& layout) { return text("cm_groups_$0_probe", layout.name); }

/// A kernel that loads, stores and appends as a group. With `backward` its indices make no run.
inline std::string group_probe_source(const Layout& layout) {
    return lane_functions({layout}) + text(R"cl(
kernel void $2(global const $0_packed* cm_in, global $0_packed* cm_out, CM_APPENDER($0, cm_kept),
               global uint* cm_shown, global uint* cm_given, ulong cm_offset, uint cm_count, uint cm_backward) {
    local $0_tile cm_tile;
    const ulong cm_i = cm_backward ? get_global_size(0) - 1 - get_global_id(0) : get_global_id(0);
    $1 cm_v = $0_load_group($0_at(cm_in, cm_offset), cm_i, cm_count, &cm_tile);
    if (cm_i < cm_count) {
        cm_show_$0(&cm_v, cm_shown, cm_i);
        cm_make_$0(&cm_v, cm_given, cm_i);
    }
    $0_store_group($0_at(cm_out, cm_offset), cm_i, cm_count, cm_v, &cm_tile);
    $0_append_group($0_appender_of(cm_kept), cm_i < cm_count && $3, cm_v, &cm_tile);
}
)cl",
                                           layout.name, opencl_value_type(layout), group_probe_name(layout),
                                           probe_keeps_code("cm_i"));
}

}  // namespace clmarshal::detail
