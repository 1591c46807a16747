// The source of the OpenCL self-test: one kernel for any number of types, since drivers compile each kernel
// on its own. A launch checks one type, and each work-group takes one record by one route.
#pragma once

#include "../print/opencl.hpp"
#include "probe_code.hpp"

namespace clmarshal::detail {

/// The ways of reaching a record's values. Those that read come first.
enum class Route : std::uint8_t {
    load,
    load_constant,
    load_local,
    load_private,
    get,
    get_constant,
    get_local,
    get_struct,
    store,
    append,
    store_local,
    store_private,
    set,
    set_local,
    set_struct
};

struct RouteInfo {
    Route route;
    const char* accessor;  ///< after the type's name; * stands for the field
    bool whole;            ///< goes through a struct that holds the whole record
    bool needs_room;       ///< is taken only with covers_other_memories()

    bool writes() const { return route >= Route::store; }
};

inline constexpr std::array<RouteInfo, 15> opencl_routes{{
    {Route::load, "_load", true, false},
    {Route::load_constant, "_load_constant", true, true},
    {Route::load_local, "_load_local", true, true},
    {Route::load_private, "_unpack", true, true},
    {Route::get, "_get_*", false, false},
    {Route::get_constant, "_get_*_constant", false, true},
    {Route::get_local, "_get_*_local", false, true},
    {Route::get_struct, "_get_ of the struct round *", true, true},
    {Route::store, "_store", true, false},
    {Route::append, "_append", true, false},
    {Route::store_local, "_store_local", true, true},
    {Route::store_private, "_store_private", true, true},
    {Route::set, "_set_*", false, false},
    {Route::set_local, "_set_*_local", false, true},
    {Route::set_struct, "_set_ of the struct round *", true, true},
}};

inline bool takes_route(const Layout& layout, const RouteInfo& route, Coverage coverage) {
    if (route.route == Route::append && !holds_values(layout)) return false;
    return (!route.whole || covers_whole_records(layout, coverage)) &&
           (!route.needs_room || covers_other_memories(layout, coverage));
}

/// A layout under test.
struct ProbeSubject {
    Layout layout;
    bool by_value = false;  ///< its first record also arrives as an argument of the kernel
};

class OpenclProbePrinter {
public:
    OpenclProbePrinter(const Layout& layout, Coverage coverage)
        : layout_(layout),
          named_(with_device_names(layout, Language::opencl)),
          accessors_(accessors(layout, named_, Language::opencl)),
          whole_(holds_values(layout) && covers_whole_records(layout, coverage)),
          room_(covers_other_memories(layout, coverage)) {}

    std::string print() {
        const std::string& name = layout_.name;
        out_.open("CM_APART void $0_probe($1, global uint* cm_sizes, bool cm_first)", name, parameters());
        out_.open("if (cm_first)");
        out_.line("cm_sizes[0] = sizeof($0_packed);", name);
        out_.line("cm_sizes[1] = (uint)((global uchar*)(cm_g + 1) - (global uchar*)cm_g);");
        out_.line("cm_sizes[2] = __alignof__($0_packed);", name);
        out_.close();
        out_.line("uint cm_lane = 0u;");
        out_.line("$0 cm_v;", whole_type());
        if (room_) out_.line("CM_COPY(local, cm_l + cm_i, global, cm_g + cm_i);");
        out_.open("if (cm_route < $0)", static_cast<unsigned>(Route::store));
        print_reading();
        out_.line("return;");
        out_.close();
        print_writing();
        out_.close();
        return hide_macros(macro_like_members(named_),
                           text("#define cm_v (*cm_whole)\n$0#undef cm_v\n$1", parts_, out_.source()));
    }

private:
    std::string parameters() const {
        return text(
            "uint cm_route, uint cm_i, global $0_packed* cm_g, constant $0_packed* cm_c, local $0_packed* "
            "cm_l, global uint* cm_lanes, uint cm_stride, global cm_append_state* cm_state",
            layout_.name);
    }

    std::string whole_type() const { return whole_ ? opencl_value_type(layout_) : "uint"; }

    /// Prints statements: in place, or for a long record in a function of their own.
    void part(const std::function<void()>& print_body) {
        if (accessors_.size() <= probe_part_members) return print_body();
        const std::string name = text("cm_probe_$0_$1", layout_.name, part_count_++);
        Writer caller = std::exchange(out_, {});
        out_.open("CM_APART uint $0($1, $2* cm_whole, uint cm_lane)", name, parameters(), whole_type());
        print_body();
        out_.line("return cm_lane;");
        out_.close();
        parts_ += std::exchange(out_, std::move(caller)).source();
        out_.line(
            "cm_lane = $0(cm_route, cm_i, cm_g, cm_c, cm_l, cm_lanes, cm_stride, cm_state, &cm_v, cm_lane);",
            name);
    }

    /// A part that runs only if `condition` holds. `pattern` takes the type's name.
    void whole_record(const std::string& condition, std::string_view pattern) {
        out_.open("if ($0)", condition);
        part([&] { out_.line(pattern, layout_.name); });
        out_.close();
    }

    static std::string on(Route route) { return text("cm_route == $0", static_cast<unsigned>(route)); }

    template <class... Arguments>
    void when(const std::string& condition, std::string_view pattern, const Arguments&... arguments) {
        out_.line("if ($0) $1", condition, text(pattern, arguments...));
    }

    void print_reading() {
        const std::string& name = layout_.name;
        if (whole_) part([&] { out_.line("cm_v = $0_load(cm_g, cm_i);", name); });
        if (whole_ && room_) {
            whole_record(on(Route::load_constant), "cm_v = $0_load_constant(cm_c, cm_i);");
            whole_record(on(Route::load_local), "cm_v = $0_load_local(cm_l, cm_i);");
            whole_record(on(Route::load_private),
                         "$0_packed cm_p; CM_COPY(private, &cm_p, global, cm_g + cm_i); cm_v = "
                         "$0_unpack(cm_p);");
        }
        visit_structs(Route::get_struct,
                      [&](const Accessor& a, const Visited& at) { print_struct_reading(a, at); });
        visit_leaves([&](const Accessor& a, const Visited& at) {
            const bool counter = a.member.field().is_counter();
            const auto call = [&](const std::string& stem, const char* records) {
                return text("$0_$1$2($3, cm_i$4)", name, counter ? "read" : "get", stem, records,
                            at.arguments);
            };
            out_.line("$0 cm_x = $1;", at.type,
                      counter  ? call(a.stem, "cm_g")
                      : whole_ ? "cm_v" + at.member
                               : "0");
            if (!layout_.bare) {
                if (!counter) when(on(Route::get), "cm_x = $0;", call(a.stem, "cm_g"));
                if (!counter && room_)
                    when(on(Route::get_constant), "cm_x = $0;", call(a.constant_stem, "cm_c"));
                if (room_) when(on(Route::get_local), "cm_x = $0;", call(a.local_stem, "cm_l"));
            }
            print_lanes(out_, dialect_, a.member.field(), "cm_lanes", true);
        });
    }

    void print_writing() {
        const std::string& name = layout_.name;
        // Outermost fields are in no nested struct, so that route sets them one by one.
        const std::string on_outer_set = text("$0 || $1", on(Route::set), on(Route::set_struct));
        const std::string in_local = text("$0 || $1", on(Route::store_local), on(Route::set_local));
        visit_leaves([&](const Accessor& a, const Visited& at) {
            out_.line("$0 cm_x;", at.type);
            print_lanes(out_, dialect_, a.member.field(), "cm_lanes", false);
            if (a.member.field().is_counter()) {
                when(text("!($0)", in_local), "$0_add$1(cm_g, cm_i$2, cm_x);", name, a.stem, at.arguments);
                if (room_) when(in_local, "$0_add$1(cm_l, cm_i$2, cm_x);", name, a.local_stem, at.arguments);
                return;
            }
            if (whole_) out_.line("cm_v$0 = cm_x;", at.member);
            if (layout_.bare) return;
            when(a.member.chain.size() == 1 ? on_outer_set : on(Route::set), "$0_set$1(cm_g, cm_i$2, cm_x);",
                 name, a.stem, at.arguments);
            if (room_)
                when(on(Route::set_local), "$0_set$1(cm_l, cm_i$2, cm_x);", name, a.local_stem, at.arguments);
        });
        visit_structs(Route::set_struct, [&](const Accessor& a, const Visited& at) {
            out_.line("$0_set$1(cm_g, cm_i$2, cm_v$3);", name, a.stem, at.arguments, at.member);
        });
        // A bare layout has no setters, so its stores take their routes too.
        if (whole_)
            whole_record(on(Route::store) + (layout_.bare ? " || " + on_outer_set : ""),
                         "$0_store(cm_g, cm_i, cm_v);");
        // Each record has an appender of its own, with one slot. Only the first turn finds room.
        if (whole_)
            whole_record(
                on(Route::append),
                "const $0_appender cm_to = $0_appender_from(cm_g, cm_state); for (uint cm_turn = 0; cm_turn "
                "<= cm_state->cm_capacity; ++cm_turn) if (!$0_append(cm_to, cm_v)) cm_reject(cm_to, 1);");
        if (whole_ && room_) {
            whole_record(layout_.bare ? in_local : on(Route::store_local),
                         "$0_store_local(cm_l, cm_i, cm_v);");
            whole_record(on(Route::store_private),
                         "$0_packed cm_p; CM_COPY(private, &cm_p, global, cm_g + cm_i); "
                         "$0_store_private(&cm_p, 0, cm_v); CM_COPY(global, cm_g + cm_i, private, &cm_p);");
        }
        if (room_) when(in_local, "CM_COPY(global, cm_g + cm_i, local, cm_l + cm_i);");
    }

    void visit_leaves(const std::function<void(const Accessor&, const Visited&)>& print_body) {
        for (std::size_t first = 0; first < accessors_.size(); first += probe_part_members) {
            part([&] {
                for (std::size_t k = first; k < std::min(first + probe_part_members, accessors_.size());
                     ++k) {
                    if (!accessors_[k].member.format()) continue;
                    visit_elements(out_, dialect_, named_, accessors_[k].member,
                                   [&](const Visited& at) { print_body(accessors_[k], at); });
                }
            });
        }
    }

    /// Visits each element of the outermost nested structs, on one route.
    void visit_structs(Route route, const std::function<void(const Accessor&, const Visited&)>& print_body) {
        for (const Accessor& accessor : accessors_) {
            const Field& field = accessor.member.field();
            if (!whole_ || !room_ || !field.record || accessor.member.chain.size() > 1 ||
                !holds_values(field))
                continue;
            out_.open("if ($0)", on(route));
            part([&] {
                visit_elements(out_, dialect_, named_, accessor.member,
                               [&](const Visited& at) { print_body(accessor, at); });
            });
            out_.close();
        }
    }

    /// Value by value: rusticl can give zeros when a whole struct is assigned to an element of a private
    /// array.
    void print_struct_reading(const Accessor& accessor, const Visited& at) {
        const Layout& inner = *accessor.member.field().record;
        out_.line("const $0 cm_s = $1_get$2(cm_g, cm_i$3);", at.type, layout_.name, accessor.stem,
                  at.arguments);
        for (const Member& leaf : leaves(inner)) {
            if (leaf.field().is_counter()) continue;
            visit_elements(
                out_, dialect_, inner, leaf,
                [&](const Visited& value) { out_.line("cm_v$0$1 = cm_s$1;", at.member, value.member); },
                "cm_k");
        }
    }

    const Layout& layout_;
    Layout named_;
    std::vector<Accessor> accessors_;
    bool whole_;
    bool room_;
    Dialect dialect_{Language::opencl};
    Writer out_;
    std::string parts_;
    std::size_t part_count_ = 0;
};

/// cm_probe. `records` has one run of `count` records for each route, and `lanes` likewise.
inline std::string opencl_probe_source(const std::vector<ProbeSubject>& subjects, Coverage coverage) {
    std::string functions;
    std::string values;
    std::string cases;
    for (std::size_t t = 0; t < subjects.size(); ++t) {
        const std::string& name = subjects[t].layout.name;
        functions += OpenclProbePrinter(subjects[t].layout, coverage).print();
        if (subjects[t].by_value) {
            values += text(", $0_packed cm_value$1", name, t);
            // Byte by byte: rusticl crashes on assigning a whole argument to global memory.
            cases += text(
                "    if (cm_type == $0 && cm_route == $1 && cm_i == 0) { CM_COPY(global, cm_run, private, "
                "&cm_value$0); }\n",
                t, static_cast<unsigned>(Route::load_private));
        }
        cases += text(
            "    if (cm_type == $0) $1_probe(cm_route, cm_i, $1_at((global $1_packed*)cm_records, cm_slot * "
            "cm_run_bytes), "
            "$1_at_constant((constant $1_packed*)cm_fixed, cm_fixed_offset), (local $1_packed*)cm_scratch, "
            "cm_own_lanes, "
            "cm_stride, cm_states + cm_i, cm_sizes, get_global_id(0) == 0);\n",
            t, name);
    }
    return text(R"cl(// The length is not a constant, so that compilers spend no time unrolling the copy.
#define CM_COPY(to_space, to, from_space, from) \
    _Pragma("clang loop unroll(disable) vectorize(disable)") \
    for (uint cm_b = 0; cm_b < cm_stride; ++cm_b) ((to_space volatile uchar*)(to))[cm_b] = ((from_space uchar*)(from))[cm_b]
// Apart, functions compile in half the time of one long one, or less.
$0
// The hint stops Intel's compiler from vectorising across work-items, which takes most of its time, for code that
// groups of one never run.
kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(uint4))) void cm_probe(
    uint cm_type, uint cm_count, uint cm_run_bytes, uint cm_record_lanes, uint cm_routes, global uchar* cm_records,
    constant uint4* cm_fixed, uint cm_fixed_offset, local uint4* cm_scratch, global uint* cm_lanes,
    global cm_append_state* cm_states, global uint* cm_sizes$2) {
    const uint cm_slot = (uint)get_global_id(0) / cm_count, cm_i = (uint)get_global_id(0) % cm_count;
    const uint cm_stride = cm_run_bytes / cm_count;
    uint cm_route = 0;  // the slot-th set bit of cm_routes
    while (popcount(cm_routes << (31 - cm_route)) <= cm_slot) ++cm_route;
    global uchar* cm_run = cm_records + (size_t)cm_slot * cm_run_bytes;
    global uint* cm_own_lanes = cm_lanes + get_global_id(0) * cm_record_lanes;
$1}
)cl",
                functions, cases, values);
}

}  // namespace clmarshal::detail
