// Reflection and source generation alone. This compiles without the OpenCL headers.
#pragma once

#include "compare/compare.hpp"
#include "layout/block_layout.hpp"
#include "reflect/layout_of.hpp"
#include "targets/glsl/source.hpp"
#include "targets/opencl/source.hpp"

namespace clmarshal {

template <class First, class... Rest>
std::string opencl_source(const OpenclOptions& options = {}) {
    return opencl_source(layouts_of<First, Rest...>(), options);
}

template <class T>
std::string glsl_source(const GlslOptions& options = {}) {
    return glsl_source(layout_of<T>(), options);
}

}  // namespace clmarshal
