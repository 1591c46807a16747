// Reflection and source generation alone. This compiles without the OpenCL headers.
#pragma once

#include "print/opencl.hpp"
#include "reflect/layout_of.hpp"

namespace clmarshal {

template <class First, class... Rest>
std::string opencl_source() {
    return opencl_source(layouts_of<First, Rest...>());
}

}  // namespace clmarshal
