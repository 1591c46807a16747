// OpenCL C accessors for a set of layouts.
#pragma once

#include "../../layout/layout.hpp"
#include "options.hpp"

namespace clmarshal {

/// Accessors for the layouts, with just the helpers that they use. The same layouts always give the same
/// text, and texts may be joined. Throws if a layout is invalid, or if two things need one name.
std::string opencl_source(const std::vector<Layout>& layouts, const OpenclOptions& options = {});

inline std::string opencl_source(const Layout& layout, const OpenclOptions& options = {}) {
    return opencl_source(std::vector{layout}, options);
}

/// The helpers that any layout's accessors may need, for OpenclOptions::support_file.
std::string opencl_support_source();

}  // namespace clmarshal

#ifndef CLMARSHAL_COMPILED
#include "source_impl.hpp"
#endif
