// The source of the OpenCL self-test: the routes that it takes, round lower/probe.hpp and in kernels/probe.
#pragma once

#include "../../check/coverage.hpp"
#include "../../lower/probe.hpp"
#include "../../targets/opencl/accessors.hpp"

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
    set_struct,
    atomic,
    atomic_local
};

struct RouteInfo {
    Route route;
    const char* accessor;  ///< after the type's name; * stands for the field
    bool whole;            ///< goes through a struct that holds the whole record
    bool needs_room;       ///< is taken only with covers_other_memories()

    bool writes() const { return route >= Route::store; }
};

inline constexpr std::array<RouteInfo, 17> opencl_routes{{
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
    {Route::atomic, "_atomic_..._*", false, false},
    {Route::atomic_local, "_atomic_..._*_local", false, true},
}};

inline bool takes_route(const Layout& layout, const RouteInfo& route, Coverage coverage) {
    if (route.route == Route::append && !holds_values(layout)) return false;
    if (route.route >= Route::atomic && (!coverage.atomics || layout.bare)) return false;
    return (!route.whole || covers_whole_records(layout, coverage)) &&
           (!route.needs_room || covers_other_memories(layout, coverage));
}

/// A layout under test.
struct ProbeSubject {
    Layout layout;
    bool by_value = false;  ///< its first record also arrives as an argument of the kernel
};

/// Compile time grows faster than a function does, so a longer record is tested in parts of this many
/// members.
inline constexpr std::size_t probe_part_members = 12;

inline constexpr ir::ProbeVariable probe_lanes{"lanes", {.points_into = ir::Space::global}};

constexpr ir::Routes routes_of(std::initializer_list<Route> routes) {
    ir::Routes all = 0;
    for (const Route route : routes) all |= 1U << static_cast<unsigned>(route);
    return all;
}

inline constexpr ir::Routes local_routes = routes_of(
    {Route::load_local, Route::get_local, Route::store_local, Route::set_local, Route::atomic_local});

/// `packed` is the name of the layout's packed type, and must outlive the plan.
inline ir::ProbePlan opencl_probe_plan(const Layout& layout, std::string_view packed, bool whole,
                                       bool other_memories, bool atomics) {
    using enum Route;
    using ir::Space;
    const ir::Type record{.record = packed};
    const ir::ProbeVariable in_global{"records", record.pointer(Space::global)};
    const ir::ProbeVariable in_constant{"constants", record.pointer(Space::constant)};
    const ir::ProbeVariable in_local{"copies", record.pointer(Space::local)};
    const ir::ProbeVariable stride{"stride", ir::u32};
    const ir::ProbeVariable state{"state", ir::Type{.record = "cm_append_state"}.pointer(Space::global)};
    const std::string& name = layout.name;
    ir::ProbePlan plan{.prefix = name,
                       .lanes = probe_lanes,
                       .parameters = {in_global, in_constant, in_local, stride, state},
                       .atomic_alignment = layout.alignment,
                       .part_members = probe_part_members};
    if (!layout.bare)
        plan.fields.push_back({in_global, &Accessor::stem, routes_of({get}), routes_of({set, atomic}),
                               routes_of({store, append, store_private, set, set_struct, atomic}),
                               atomics ? routes_of({atomic}) : 0});
    if (!layout.bare && other_memories) {
        plan.fields.push_back({in_constant, &Accessor::constant_stem, routes_of({get_constant})});
        plan.fields.push_back(
            {in_local, &Accessor::local_stem, routes_of({get_local}), routes_of({set_local, atomic_local}),
             routes_of({store_local, set_local, atomic_local}), atomics ? routes_of({atomic_local}) : 0});
    }
    if (!whole) return plan;
    // A bare layout has no setters, so its stores take their routes too.
    plan.loads.push_back({name + "_load", routes_of({load}), {in_global}});
    plan.stores.push_back({name + "_store",
                           layout.bare ? routes_of({store, set, set_struct}) : routes_of({store}),
                           {in_global}});
    plan.stores.push_back({ir::probe_name(name) + "_append", routes_of({append}), {in_global, state}});
    if (!other_memories) return plan;
    plan.loads.push_back({name + "_load_constant", routes_of({load_constant}), {in_constant}});
    plan.loads.push_back({name + "_load_local", routes_of({load_local}), {in_local}});
    plan.loads.push_back({ir::probe_name(name) + "_unpack", routes_of({load_private}), {in_global, stride}});
    plan.stores.push_back(
        {name + "_store_local", layout.bare ? local_routes : routes_of({store_local}), {in_local}});
    plan.stores.push_back(
        {ir::probe_name(name) + "_store_private", routes_of({store_private}), {in_global, stride}});
    plan.gets_structs = routes_of({get_struct});
    plan.sets_structs = routes_of({set_struct});
    return plan;
}

/// Defines the function that takes one record through one route.
inline std::string one_route_source(const Layout& layout, Coverage coverage) {
    const bool whole = holds_values(layout) && covers_whole_records(layout, coverage);
    const bool other_memories = covers_other_memories(layout, coverage);
    const std::string packed = layout.name + "_packed";
    Blanks blanks = record_blanks(layout);
    blanks.insert(blanks.end(), {{"PackedAlignment", std::to_string(packed_alignment(layout))},
                                 {"LocalRoutes", std::to_string(other_memories ? local_routes : 0)},
                                 {"FirstWritingRoute", std::to_string(static_cast<unsigned>(Route::store))},
                                 {"Probe", ir::probe_name(layout.name)}});
    const std::string source =
        text("$0$1$2$3", whole ? fill_in(kernels::probe_append_route, blanks) : "",
             whole && other_memories ? fill_in(kernels::probe_private_routes, blanks) : "",
             ir::ProbePrinter(layout, opencl_target(),
                              opencl_probe_plan(layout, packed, whole, other_memories, coverage.atomics))
                 .routes(),
             fill_in(kernels::probe_one_route, blanks));
    return hide_macros(macro_like_members(with_device_names(layout, opencl_target())), source);
}

/// Defines the kernel cm_run_probes.
inline std::string opencl_probe_source(const std::vector<ProbeSubject>& subjects, Coverage coverage) {
    std::string functions;
    Repeat all{"Subject", {}};
    Repeat by_value{"Argument", {}};
    for (std::size_t t = 0; t < subjects.size(); ++t) {
        const std::string& name = subjects[t].layout.name;
        functions += one_route_source(subjects[t].layout, coverage);
        all.all.push_back({{"Subject", ir::probe_name(name)}, {"SubjectNumber", std::to_string(t)}});
        if (subjects[t].by_value)
            by_value.all.push_back({{"Argument", text("cm_value$0", t)},
                                    {"ArgumentRecord", name},
                                    {"ArgumentNumber", std::to_string(t)}});
    }
    return functions +
           fill_in_lines(kernels::probe_all_routes,
                         {{"UnpackRoute", std::to_string(static_cast<unsigned>(Route::load_private))}},
                         {all, by_value});
}

}  // namespace clmarshal::detail
