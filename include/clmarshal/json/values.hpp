// What JSON values may stand for, whichever library has parsed them.
#pragma once

#include <optional>

#include "../base/error.hpp"

namespace clmarshal::detail {

inline constexpr std::string_view a_whole_number = "a whole number from 0 to 2^53";

/// Some writers save 28 as 28.0.
inline std::optional<std::size_t> whole_number(double number) {
    if (number < 0 || number > 0x1p53 || static_cast<double>(static_cast<std::size_t>(number)) < number)
        return std::nullopt;
    return static_cast<std::size_t>(number);
}

}  // namespace clmarshal::detail
