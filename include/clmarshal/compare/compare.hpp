// The one comparison of two layouts, behind the command, check_struct, kernel arguments and shader blocks.
#pragma once

#include "../check/report.hpp"
#include "../layout/layout.hpp"
#include "options.hpp"

namespace clmarshal {

/// Whether the device would read what the host wrote: the same kinds of numbers at the same bytes, and no
/// name that stands for two different places. Other names, other padding and a lower alignment on the host
/// give only notes. Throws if either layout is invalid.
Report compare(const Layout& host, const Layout& device, const CompareOptions& options = {});

}  // namespace clmarshal

#ifndef CLMARSHAL_COMPILED
#include "compare_impl.hpp"
#endif
