// Small helpers for tools that are built on the library, as the clmarshal command is: messages in its style,
// arithmetic on sizes, the rules by which reflection names things, and the rule by which JSON numbers are
// read.
#pragma once

#include "base/bits.hpp"
#include "base/error.hpp"
#include "base/geometry.hpp"
#include "json/values.hpp"
#include "reflect/inherit.hpp"
#include "reflect/type_name.hpp"

namespace clmarshal::util {

// NOLINTBEGIN(misc-unused-using-decls)
using detail::fail;
using detail::hash;
using detail::is_listed;
using detail::is_name_character;
using detail::join;
using detail::print_table;
using detail::quote;
using detail::split;
using detail::suggestion;
using detail::Table;
using detail::text;

using detail::alignment_after;
using detail::divide_up;
using detail::round_up;

using detail::BaseFields;
using detail::device_type_name;
using detail::with_inherited;

using detail::a_whole_number;
using detail::whole_number;
// NOLINTEND(misc-unused-using-decls)

}  // namespace clmarshal::util
