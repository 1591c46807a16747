// The limits of a Layout, and checking it. Every call that takes a run-time layout does that first.
#pragma once

#include "layout.hpp"

namespace clmarshal {

namespace limits {
inline constexpr std::size_t stride = std::size_t{16} << 20U;  ///< bytes; this bounds array lengths too
inline constexpr std::size_t fields = 4096;                    ///< nested ones included, an array as one
inline constexpr std::size_t nesting = 16;
inline constexpr std::size_t dimensions = 8;  ///< of one field
inline constexpr std::size_t name_length = 255;
inline constexpr std::size_t alignment = 4096;
}  // namespace limits

namespace detail {

/// Names go into generated source, so nothing but an identifier may pass.
inline void check_name(std::string_view name, std::string_view what) {
    if (name.size() > limits::name_length) {
        fail("$0 $1 has $2 characters; the limit is $3.", what, quote(name), name.size(),
             limits::name_length);
    }
    if (name.empty() || is_digit(name.front()) || !std::all_of(name.begin(), name.end(), is_name_character)) {
        fail("$0 $1 is unusable: use ASCII letters, digits and underscores, and no digit first.", what,
             quote(name));
    }
}

}  // namespace detail

/// Throws an Error that names the field and the broken rule.
void validate(const Layout& layout);

}  // namespace clmarshal

#ifndef CLMARSHAL_COMPILED
#include "validate_impl.hpp"
#endif
