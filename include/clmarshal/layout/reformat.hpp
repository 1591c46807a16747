// Reading a member in another format than its type says, as CLMARSHAL_FORMAT asks.
#pragma once

#include "layout.hpp"

namespace clmarshal {

/// Gives the field's elements, or its innermost arrays, the shape that `wanted` names: a format, a vector
/// such as `float32x8`, an array such as `float32[3]`, or a matrix such as `mat4` or `dmat4x3`. Throws, with
/// `name` first, unless that has their size. A 3-vector, alone or as a column, may also have the room of a
/// 4-vector.
void reformat(Field& field, std::string_view wanted, const std::string& name);

}  // namespace clmarshal

#ifndef CLMARSHAL_COMPILED
#include "reformat_impl.hpp"
#endif
