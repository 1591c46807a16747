// The source of the self-tests that move many whole records at once: through the work-group accessors, or
// through a bulk kernel.
#pragma once

#include "probe_source.hpp"

namespace clmarshal::detail {

/// For each layout, the two lane functions of lower/probe.hpp. Counters have no lanes.
inline std::string lane_functions(const std::vector<Layout>& layouts) {
    std::string source;
    for (const Layout& layout : distinct_layouts(layouts)) {
        ir::ProbePrinter printer(
            layout, opencl_target(),
            {.prefix = layout.name, .lanes = probe_lanes, .part_members = probe_part_members});
        for (const bool shows : {true, false})
            source += hide_macros(macro_like_members(with_device_names(layout, opencl_target())),
                                  printer.lane_function(shows, false));
    }
    return source;
}

/// Which records the tests of appends and filters keep.
constexpr bool probe_keeps(std::size_t index) { return index % 3 != 1; }
inline std::string probe_keeps_code(std::string_view index) { return text("$0 % 3 != 1", index); }

inline std::string group_probe_name(const Layout& layout) { return ir::probe_name(layout.name) + "_groups"; }

inline std::string group_probe_source(const Layout& layout) {
    Blanks blanks = record_blanks(layout);
    blanks.insert(blanks.end(),
                  {{"Probe", ir::probe_name(layout.name)}, {"ProbeKeeps", probe_keeps_code("cm_i")}});
    return lane_functions({layout}) + fill_in(kernels::probe_groups, blanks);
}

}  // namespace clmarshal::detail
