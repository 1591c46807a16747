// clmarshal: write a struct once, and read it on the GPU where it lies.
// Conversion, explain(), GLM, JSON, GL and Vulkan have headers of their own beside this one.
#pragma once

#include "bulk/capture.hpp"
#include "bulk/filter.hpp"
#include "bulk/transform.hpp"
#include "launch/launch.hpp"
#include "opencl/build.hpp"
#include "opencl/check_struct.hpp"
#include "source.hpp"
