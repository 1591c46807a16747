#pragma once

#include <stdexcept>

#include "linkage.hpp"
#include "text.hpp"

namespace clmarshal {

/// The one exception that the library throws. Its message names the cause and, where there is one, the fix.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

namespace detail {

/// Apart from fail(), so that each of its many uses is only a call.
[[noreturn, gnu::noinline, gnu::cold]] inline void throw_error(std::string_view pattern,
                                                               std::initializer_list<Piece> pieces) {
    throw Error(substitute(pattern, pieces));
}

/// Throws an Error with this text().
template <class... Arguments>
[[noreturn]] void fail(Pattern<sizeof...(Arguments)> pattern, const Arguments&... arguments) {
    throw_error(pattern.letters, {Piece(arguments)...});
}

}  // namespace detail
}  // namespace clmarshal
