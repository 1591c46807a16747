// Joins a struct's own fields with those of its bases.
#pragma once

#include <algorithm>

#include "../layout/layout.hpp"

namespace clmarshal::detail {

struct BaseFields {
    std::string name;
    std::size_t position = 0;   ///< in the struct's list of bases, if its description has one
    std::size_t offset = 0;     ///< of the base in the struct
    std::vector<Field> fields;  ///< with offsets from the base's start
};

/// The bases' fields, then `own`. A member that is in both comes once, where `own` has it. An inherited field
/// that shares its name with another field gets its base's name in front.
inline std::vector<Field> with_inherited(std::vector<Field> own, std::vector<BaseFields> bases) {
    std::vector<Field> fields;
    std::vector<std::string> base_names;  // one for each inherited field
    while (!bases.empty()) {
        const auto base =
            std::min_element(bases.begin(), bases.end(), [](const BaseFields& a, const BaseFields& b) {
                return a.position != b.position ? a.position < b.position : a.offset < b.offset;
            });
        for (Field& field : base->fields) {
            field.offset += base->offset;
            const auto listed_again = std::find_if(own.begin(), own.end(), [&](const Field& other) {
                return other.offset == field.offset &&
                       (field.name == other.name || field.name.ends_with('_' + other.name));
            });
            if (listed_again == own.end()) {
                fields.push_back(field);
                base_names.push_back(base->name);
            } else if (listed_again->name == field.name) {
                *listed_again = field;  // which has the format that the base gives it
            }
        }
        bases.erase(base);
    }
    for (Field& field : own) fields.push_back(std::move(field));

    std::vector<std::string> names;
    for (const Field& field : fields) names.push_back(field.name);
    for (std::size_t k = 0; k < base_names.size(); ++k) {
        if (std::count(names.begin(), names.end(), names[k]) > 1)
            fields[k].name = text("$0_$1", base_names[k], names[k]);
    }
    return fields;
}

}  // namespace clmarshal::detail
