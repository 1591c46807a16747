// What a target tells lower/probe.hpp of its accessors, and of the routes through them.
#pragma once

#include "names.hpp"
#include "values.hpp"

namespace clmarshal::detail::ir {

/// The lanes that one value takes.
inline std::size_t lanes_of(Format format) {
    return std::size_t{format->components} * (size_of(format->scalar) == 8 ? 2 : 1);
}

/// Leads the names of the functions that test the accessors which start with `prefix`. The length keeps one
/// layout's names apart from any other's.
inline std::string probe_name(std::string_view prefix) {
    return text("cm_probe$0_$1", prefix.size(), prefix);
}

/// Some of a test's routes, as one bit for each route's number.
using Routes = std::uint32_t;

/// A variable that all of a probe's functions can see.
struct ProbeVariable {
    std::string_view name{};  ///< without the prefix; empty for none
    Type type{};
    bool is_parameter = true;  ///< otherwise it is declared outside them
};

/// A family of getters and setters, and the routes that take them.
struct FieldAccess {
    ProbeVariable records;  ///< their first argument, if they have one before the index
    std::string Accessor::*stem;
    Routes gets = 0;
    Routes sets = 0;
    Routes adds = 0;     ///< to counters; none where this family has no counters
    Routes atomics = 0;  ///< of those that set and add, the ones that then try the atomic operations
};

/// A function that loads or stores a whole record, and the routes that take it.
struct RecordAccess {
    std::string function;
    Routes routes;
    std::vector<ProbeVariable> arguments{};  ///< those before the index
};

/// What a target's self-test takes a layout through.
struct ProbePlan {
    std::string prefix;  ///< of the accessors' names
    ProbeVariable lanes;
    std::vector<ProbeVariable> parameters{};  ///< after the route, the record's index and its first lane
    std::vector<FieldAccess> fields{};  ///< the first serves the routes that name no other way to a value
    std::vector<RecordAccess> loads{};  ///< likewise; none where whole records are left out
    std::vector<RecordAccess> stores{};
    Routes gets_structs = 0;  ///< through the accessors of nested structs
    Routes sets_structs = 0;
    std::size_t atomic_alignment = 1;  ///< what the atomic accessors assume of a record
    /// Compile time grows faster than a function does, so a longer record is tested in parts of this many
    /// members.
    std::size_t part_members = SIZE_MAX;
};

}  // namespace clmarshal::detail::ir
