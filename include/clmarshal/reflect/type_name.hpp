#pragma once

#include "../base/text.hpp"

namespace clmarshal::detail {

/// The name on the device of a type that a compiler spells thus: `ns::Pair<float, 2>` becomes `Pair_float_2`.
inline std::string device_type_name(std::string_view spelling) {
    std::string name;
    std::vector<std::size_t> starts{0};  // where the current name began, for each open bracket
    for (const char c : spelling) {
        if (c == ':') {
            name.resize(starts.back());
        } else if (is_name_character(c)) {
            name += c;
        } else if (c == '>' || c == ')' || c == '}') {
            if (starts.size() > 1) starts.pop_back();
        } else {
            if (!name.empty() && name.back() != '_') name += '_';
            if (c == '<' || c == '(' || c == '{') starts.push_back(name.size());
            if (c == ',') starts.back() = name.size();
        }
    }
    if (spelling.find('<') != std::string_view::npos && name.ends_with('_')) name.pop_back();
    // GCC's spellings of integer types become Clang's, so that kernels do not depend on the host compiler.
    for (const auto& [gcc, clang] :
         {std::pair<std::string_view, std::string_view>{"long_long_unsigned_int", "unsigned_long_long"},
          {"long_unsigned_int", "unsigned_long"},
          {"short_unsigned_int", "unsigned_short"},
          {"long_int", "long"},
          {"short_int", "short"}}) {
        for (std::size_t at = 0;
             spelling.find('<') != std::string_view::npos && (at = name.find(gcc)) != std::string::npos;)
            name.replace(at, gcc.size(), clang);
    }
    return name;
}

}  // namespace clmarshal::detail
