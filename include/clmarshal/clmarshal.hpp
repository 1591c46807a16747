// clmarshal: write a struct once, and read it on the GPU where it lies.
// Conversion on the host, explain(), GLM, JSON, GL and Vulkan have headers of their own beside this one.
#pragma once

#include "opencl/builder/build.hpp"
#include "opencl/bulk/capture.hpp"
#include "opencl/bulk/convert.hpp"
#include "opencl/bulk/filter.hpp"
#include "opencl/bulk/transform.hpp"
#include "opencl/launch/launch.hpp"
#include "opencl/self_test/check_struct.hpp"
#include "opencl/self_test/self_test.hpp"
#include "source.hpp"
