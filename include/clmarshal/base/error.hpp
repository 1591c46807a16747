#pragma once

#include <stdexcept>

#include "text.hpp"

namespace clmarshal {

/// The one exception that the library throws. Its message names the cause and, where there is one, the fix.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

namespace detail {

template <class... Arguments>
[[noreturn]] void fail(std::string_view pattern, const Arguments&... arguments) {
    throw Error(text(pattern, arguments...));
}

}  // namespace detail
}  // namespace clmarshal
