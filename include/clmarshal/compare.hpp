// compare(): whether two layouts agree, or a layout and a shader's block. It needs no OpenCL.
#pragma once

#include "compare/compare.hpp"
#include "graphics/shader_block.hpp"
#include "reflect/layout_of.hpp"
