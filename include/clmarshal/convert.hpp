// Conversion between layouts on the host, and views of single records. This needs no OpenCL; clmarshal.hpp
// has conversion on a device.
#pragma once

#include "host/convert.hpp"
#include "host/view.hpp"
