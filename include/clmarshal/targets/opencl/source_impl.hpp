// The texts that users can ask for.
#pragma once

#include "source.hpp"
#include "text.hpp"

namespace clmarshal {

CLMARSHAL_FUNCTION std::string opencl_source(const std::vector<Layout>& layouts,
                                             const OpenclOptions& options) {
    return detail::opencl_text(layouts, options, {});
}

CLMARSHAL_FUNCTION std::string opencl_support_source() {
    using namespace detail;
    GeneratedNames names;
    ir::Codec codec(opencl_target(), names);
    codec.define_all();
    return text("$0\n$1", generated_notice,
                hide_component_macros(Support().all() + codec.take_definitions()));
}

}  // namespace clmarshal
