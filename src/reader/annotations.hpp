// What a header tells reflection through clmarshal's macros and adapters. Reading them makes both see one
// layout.
#pragma once

#include <map>

#include "clang.hpp"

namespace clmarshal::cli {

/// Types are known by their identity_of().
struct Annotations {
    std::map<std::string, std::string> names;         ///< CLMARSHAL_NAME
    std::map<std::string, std::string> type_formats;  ///< CLMARSHAL_TYPE_FORMAT, and our own compact types
    std::map<std::pair<std::string, std::uint64_t>, std::string>
        member_formats;  ///< by the hash of the member's name
    std::map<std::string, CXType> adapters;

    /// Takes whatever the declaration has of these.
    void take_from(CXCursor declaration);
};

/// The arguments of a template's instance, as the compiler spells them.
std::vector<std::string> template_arguments(CXType type);

}  // namespace clmarshal::cli
