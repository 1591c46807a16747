// The source of the OpenCL self-test: one kernel for any number of types, since drivers compile each kernel
// on its own. A launch checks one type, and each work-group takes one record by one route.
#pragma once

#include "../print/opencl.hpp"
#include "probe_code.hpp"

namespace clmarshal::detail {

/// Compiling the probe is most of a cold start, so it covers the other memories only for code that uses them.
enum class Coverage : std::uint8_t { global_memory, everything };

/// A way of reaching a record's values.
struct Route {
    const char* accessor;  ///< after the type's name; * stands for the field
    bool writes;
    bool whole;       ///< goes through a struct that holds the whole record
    bool needs_room;  ///< is taken only with has_room()
};

// The generated code refers to these by position.
inline constexpr std::array<Route, 14> opencl_routes{{
    {"_load", false, true, false},
    {"_load_constant", false, true, true},
    {"_load_local", false, true, true},
    {"_load_private", false, true, true},
    {"_get_*", false, false, false},
    {"_get_*_constant", false, false, true},
    {"_get_*_local", false, false, true},
    {"_get_ of the struct round *", false, true, true},
    {"_store", true, true, false},
    {"_store_local", true, true, true},
    {"_store_private", true, true, true},
    {"_set_*", true, false, false},
    {"_set_*_local", true, false, true},
    {"_set_ of the struct round *", true, true, true},
}};
inline constexpr std::size_t opencl_read_routes = 8;

/// Whether the probe also takes nested structs whole, and uses local, constant and private memory. Its
/// records must fit in the least that a device has.
inline bool has_room(const Layout& layout, Coverage coverage) {
    return coverage == Coverage::everything && layout.stride <= 8192;
}

inline bool takes_route(const Layout& layout, const Route& route, Coverage coverage) {
    return (!route.whole || fits_in_private_memory(layout)) &&
           (!route.needs_room || has_room(layout, coverage));
}

class OpenclProbePrinter {
public:
    OpenclProbePrinter(const Layout& layout, Coverage coverage)
        : layout_(layout),
          named_(with_device_names(layout, Language::opencl)),
          accessors_(accessors(layout, named_, Language::opencl)),
          whole_(holds_values(layout) && fits_in_private_memory(layout)),
          room_(has_room(layout, coverage)) {}

    std::string print() {
        const std::string& name = layout_.name;
        // Apart, the types compile in half the time of one long function.
        out_.open(
            "static __attribute__((noinline)) void $0_probe(uint cm_route, uint cm_i, global $0_packed* "
            "cm_g, constant $0_packed* cm_c, "
            "local $0_packed* cm_l, global uint* cm_lanes, global uint* cm_sizes, uint cm_stride, bool "
            "cm_first)",
            name);
        out_.open("if (cm_first)");
        out_.line("cm_sizes[0] = sizeof($0_packed);", name);
        out_.line("cm_sizes[1] = (uint)((global uchar*)(cm_g + 1) - (global uchar*)cm_g);");
        out_.line("cm_sizes[2] = __alignof__($0_packed);", name);
        out_.close();
        out_.line("uint cm_lane = 0u;");
        if (whole_) out_.line("$0 cm_v;", opencl_value_type(layout_));
        if (room_) out_.line("CM_COPY(local, cm_l + cm_i, global, cm_g + cm_i);");
        if (room_) out_.line("$0_packed cm_p;", name);
        out_.open("if (cm_route < $0)", opencl_read_routes);
        print_reading();
        out_.line("return;");
        out_.close();
        print_writing();
        out_.close();
        return hide_macros(macro_like_members(named_), out_.source());
    }

private:
    void print_reading() {
        const std::string& name = layout_.name;
        if (whole_) out_.line("cm_v = $0_load(cm_g, cm_i);", name);
        if (whole_ && room_) {
            out_.line("if (cm_route == 1) cm_v = $0_load_constant(cm_c, cm_i);", name);
            out_.line("if (cm_route == 2) cm_v = $0_load_local(cm_l, cm_i);", name);
            out_.line("if (cm_route == 3) CM_COPY(private, &cm_p, global, cm_g + cm_i);");
            out_.line("if (cm_route == 3) cm_v = $0_load_private(&cm_p, 0);", name);
        }
        visit_structs("if (cm_route == 7) cm_v$2 = $0_get$1(cm_g, cm_i$3);");
        visit_leaves([&](const Accessor& a, const Visited& at) {
            if (a.member.field().is_counter()) {
                out_.line("uint cm_x = $0_read$1(cm_g, cm_i$2);", name, a.stem, at.arguments);
                if (room_)
                    out_.line("if (cm_route == 6) cm_x = $0_read$1(cm_l, cm_i$2);", name, a.local_stem,
                              at.arguments);
            } else {
                out_.line("$0 cm_x = $1;", at.type, whole_ ? "cm_v" + at.member : "0");
                if (!layout_.bare)
                    out_.line("if (cm_route == 4) cm_x = $0_get$1(cm_g, cm_i$2);", name, a.stem,
                              at.arguments);
                if (!layout_.bare && room_) {
                    out_.line("if (cm_route == 5) cm_x = $0_get$1(cm_c, cm_i$2);", name, a.constant_stem,
                              at.arguments);
                    out_.line("if (cm_route == 6) cm_x = $0_get$1(cm_l, cm_i$2);", name, a.local_stem,
                              at.arguments);
                }
            }
            print_lanes(out_, dialect_, a.member.field(), "cm_lanes", true);
        });
    }

    void print_writing() {
        const std::string& name = layout_.name;
        out_.line("const bool cm_in_local = cm_route == 9 || cm_route == 12;");
        visit_leaves([&](const Accessor& a, const Visited& at) {
            out_.line("$0 cm_x;", at.type);
            print_lanes(out_, dialect_, a.member.field(), "cm_lanes", false);
            if (a.member.field().is_counter()) {
                out_.line("if (!cm_in_local) $0_add$1(cm_g, cm_i$2, cm_x);", name, a.stem, at.arguments);
                if (room_)
                    out_.line("if (cm_in_local) $0_add$1(cm_l, cm_i$2, cm_x);", name, a.local_stem,
                              at.arguments);
                return;
            }
            if (whole_) out_.line("cm_v$0 = cm_x;", at.member);
            if (layout_.bare) return;
            out_.line("if (cm_route == 11$3) $0_set$1(cm_g, cm_i$2, cm_x);", name, a.stem, at.arguments,
                      a.member.chain.size() == 1 ? " || cm_route == 13" : "");
            if (room_)
                out_.line("if (cm_route == 12) $0_set$1(cm_l, cm_i$2, cm_x);", name, a.local_stem,
                          at.arguments);
        });
        visit_structs("if (cm_route == 13) $0_set$1(cm_g, cm_i$3, cm_v$2);");
        // A bare layout has no setters, so its stores take their routes too.
        if (whole_)
            out_.line("if (cm_route == 8$1) $0_store(cm_g, cm_i, cm_v);", name,
                      layout_.bare ? " || cm_route == 11 || cm_route == 13" : "");
        if (whole_ && room_) {
            out_.line("if ($1) $0_store_local(cm_l, cm_i, cm_v);", name,
                      layout_.bare ? "cm_in_local" : "cm_route == 9");
            out_.open("if (cm_route == 10)");
            out_.line("CM_COPY(private, &cm_p, global, cm_g + cm_i);");
            out_.line("$0_store_private(&cm_p, 0, cm_v);", name);
            out_.line("CM_COPY(global, cm_g + cm_i, private, &cm_p);");
            out_.close();
        }
        if (room_) out_.line("if (cm_in_local) CM_COPY(global, cm_g + cm_i, local, cm_l + cm_i);");
    }

    void visit_leaves(const std::function<void(const Accessor&, const Visited&)>& print_body) {
        for (const Accessor& accessor : accessors_) {
            if (!accessor.member.format()) continue;
            visit_elements(out_, dialect_, named_, accessor.member,
                           [&](const Visited& at) { print_body(accessor, at); });
        }
    }

    /// Prints `pattern` for the outermost nested structs, with the type, stem, member and indices.
    void visit_structs(std::string_view pattern) {
        for (const Accessor& accessor : accessors_) {
            const Field& field = accessor.member.field();
            if (!whole_ || !room_ || !field.record || accessor.member.chain.size() > 1 ||
                !holds_values(field))
                continue;
            visit_elements(out_, dialect_, named_, accessor.member, [&](const Visited& at) {
                out_.line(pattern, layout_.name, accessor.stem, at.member, at.arguments);
            });
        }
    }

    const Layout& layout_;
    Layout named_;
    std::vector<Accessor> accessors_;
    bool whole_;
    bool room_;
    Dialect dialect_{Language::opencl};
    Writer out_;
};

/// cm_probe. `records` has one run of `count` records for each route, and `lanes` likewise.
inline std::string opencl_probe_source(const std::vector<Layout>& layouts, Coverage coverage) {
    std::string functions;
    std::string cases;
    for (std::size_t t = 0; t < layouts.size(); ++t) {
        functions += OpenclProbePrinter(layouts[t], coverage).print();
        cases += text(
            "    if (cm_type == $0) $1_probe(cm_route, cm_i, (global $1_packed*)cm_run, (constant "
            "$1_packed*)cm_fixed, "
            "(local $1_packed*)cm_scratch, cm_own_lanes, cm_sizes, cm_run_bytes / cm_count, get_global_id(0) "
            "== 0);\n",
            t, layouts[t].name);
    }
    return text(R"cl(// The length is not a constant, so that compilers spend no time unrolling the copy.
#define CM_COPY(to_space, to, from_space, from) \
    _Pragma("clang loop unroll(disable) vectorize(disable)") \
    for (uint cm_b = 0; cm_b < cm_stride; ++cm_b) ((to_space volatile uchar*)(to))[cm_b] = ((from_space uchar*)(from))[cm_b]
$0
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void cm_probe(
    uint cm_type, uint cm_count, uint cm_run_bytes, uint cm_record_lanes, uint cm_routes, global uchar* cm_records,
    constant uint4* cm_fixed, local uint4* cm_scratch, global uint* cm_lanes, global uint* cm_sizes) {
    const uint cm_slot = (uint)get_global_id(0) / cm_count, cm_i = (uint)get_global_id(0) % cm_count;
    uint cm_route = 0;  // the slot-th set bit of cm_routes
    while (popcount(cm_routes << (31 - cm_route)) <= cm_slot) ++cm_route;
    global uchar* cm_run = cm_records + (size_t)cm_slot * cm_run_bytes;
    global uint* cm_own_lanes = cm_lanes + get_global_id(0) * cm_record_lanes;
$1}
)cl",
                functions, cases);
}

}  // namespace clmarshal::detail
