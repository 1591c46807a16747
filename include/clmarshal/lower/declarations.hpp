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
        std::vector<std::string> members;
        for (std::size_t k = 0; k < named.fields.size(); ++k) {
            const Field& field = named.fields[k];
            if (field.record) inner += print(*layout.fields[k].record, *field.record, target);
            if (holds_values(field))
                members.push_back(
                    target.declaration(ir::type_of(field, target), field.name, ir::Role::member));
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
