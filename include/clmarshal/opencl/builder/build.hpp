// Building the user's kernels on tested accessors, and verifying programs that they built themselves.
#pragma once

#include "../../reflect/layout_of.hpp"
#include "../device/device.hpp"

namespace clmarshal {
/// Self-tests the layouts on each device of the context, then builds their accessors and `source` together.
/// Beside your kernels the program has empty ones, named `cm_...`, that record what it was built from.
cl::Program build(ContextRef context, const std::vector<Layout>& layouts, std::string_view source,
                  const std::string& options = {});

inline cl::Program build(ContextRef context, const Layout& layout, std::string_view source,
                         const std::string& options = {}) {
    return build(context, std::vector{layout}, source, options);
}

template <class First, class... Rest>
cl::Program build(ContextRef context, std::string_view source, const std::string& options = {}) {
    return build(context, layouts_of<First, Rest...>(), source, options);
}

/// For a program that you built from generated files, or loaded from a binary: throws if its accessors are
/// stale or missing, or if the self-test fails. Pass the options that you built with, less any that only your
/// own source needs.
void verify(ProgramRef program_ref, const std::vector<Layout>& layouts, const std::string& options = {});

template <class First, class... Rest>
void verify(ProgramRef program, const std::string& options = {}) {
    verify(program, layouts_of<First, Rest...>(), options);
}

}  // namespace clmarshal

#ifndef CLMARSHAL_COMPILED
#include "build_impl.hpp"
#endif
