// The structs that hold decoded values.
#pragma once

#include "../layout/validate.hpp"
#include "names.hpp"
#include "values.hpp"

namespace clmarshal::detail {

/// Defines each struct of one text once.
class StructPrinter {
public:
    explicit StructPrinter(GeneratedNames& names) : names_(names) {}

    /// The structs for `layout` that have not been printed yet, the innermost first. `named` has its device
    /// names.
    std::string print(const Layout& layout, const Layout& named, const ir::Target& target) {
        if (named.bare || !holds_values(named)) return {};
        names_.claim(named.name, "the type " + layout.name);
        names_.claim(ir::guard_macro("STRUCT", named.name), "the type " + layout.name);
        std::string inner;
        for (std::size_t k = 0; k < named.fields.size(); ++k) {
            if (named.fields[k].record)
                inner += print(*layout.fields[k].record, *named.fields[k].record, target);
        }
        std::vector<std::string> members;
        const Layout whole = without_unions(named);
        for (const Field& field : whole.fields) {
            if (holds_values(field)) members.push_back(declare(field, named, target));
        }
        // Where one struct gets two sets of members, as with and without native halves, the guard must see
        // both.
        if (!printed_.insert(named.name + join(members, ";")).second) return inner;
        return inner +
               target.once_and_alike("STRUCT", named.name, hash(join(members, ";")),
                                     target.struct_definition(named, members)) +
               '\n';
    }

private:
    /// A member of without_unions(named). A union's bytes lie in a real union with the arms that the target
    /// shows.
    static std::string declare(const Field& field, const Layout& named, const ir::Target& target) {
        const auto plain = [&](const Field& member) {
            return target.declaration(ir::type_of(member, target), member.name, ir::Role::member);
        };
        if (!field.name.starts_with(union_bytes_prefix)) return plain(field);
        std::string arms;
        for (const Field& arm : named.fields) {
            const std::size_t offset = arm.offset - field.offset;
            if (!arm.in_union || arm.offset < field.offset || offset >= field.extent() ||
                !target.shows_arm(arm, offset))
                continue;
            const Field before{"cm_before_" + arm.name, 0, "uint8", {}, {{offset, 1}}};
            arms += offset == 0 ? text(" $0;", plain(arm))
                                : text(" struct { $0; $1; };", plain(before), plain(arm));
        }
        return arms.empty() ? plain(field) : text("union { $0;$1 }", plain(field), arms);
    }

    GeneratedNames& names_;
    std::set<std::string> printed_;
};

/// Refuses two different structs of one name.
inline void check_struct_names(const Layout& layout, std::map<std::string, std::string>& seen) {
    const std::string shape = signature(layout, false);
    const auto [known, added] = seen.insert({layout.name, shape});
    if (known->second != shape) {
        fail("Two different types are both named $0. Rename one; for a C++ type, CLMARSHAL_NAME does that.",
             layout.name);
    }
    for (const Field& field : layout.fields) {
        if (added && field.record) check_struct_names(*field.record, seen);
    }
}

/// Validates the layouts, drops repeats, and refuses two types of one name.
inline std::vector<Layout> distinct_layouts(const std::vector<Layout>& layouts) {
    std::vector<Layout> distinct;
    std::map<std::string, std::string> shapes;
    std::map<std::string, std::string> hashes;
    for (const Layout& layout : layouts) {
        validate(layout);
        check_struct_names(layout, shapes);
        const auto [known, added] = hashes.insert({layout.name, hex(layout_hash(layout))});
        if (added) {
            distinct.push_back(layout);
        } else if (known->second != hex(layout_hash(layout))) {
            fail("Two layouts named $0 differ in offsets, stride or alignment. Give one another name.",
                 layout.name);
        }
    }
    return distinct;
}

}  // namespace clmarshal::detail
