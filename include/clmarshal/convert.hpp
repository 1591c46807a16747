// Conversion between layouts, on the host and on a device, and views of single records.
// Without OpenCL, include host/convert.hpp and host/view.hpp.
#pragma once

#include "host/convert.hpp"
#include "host/view.hpp"
#include "opencl/bulk/convert.hpp"
