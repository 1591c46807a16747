#pragma once

#include "../layout/validate.hpp"
#include "compare.hpp"
#include "comparison.hpp"

namespace clmarshal {

CLMARSHAL_FUNCTION Report compare(const Layout& host, const Layout& device, const CompareOptions& options) {
    validate(host);
    validate(device);
    return detail::compare_measured(host, device, options);
}

}  // namespace clmarshal
