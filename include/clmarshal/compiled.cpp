// The optional compiled library. Build this file, and every program that links it, with -DCLMARSHAL_COMPILED.
#ifndef CLMARSHAL_COMPILED
#error Define CLMARSHAL_COMPILED, here and wherever clmarshal is included.
#endif

#include "compare/compare_impl.hpp"
#include "graphics/shader_block_impl.hpp"
#include "layout/format_impl.hpp"
#include "layout/reformat_impl.hpp"
#include "layout/validate_impl.hpp"
#include "opencl/builder/build_impl.hpp"
#include "opencl/bulk/capture_impl.hpp"
#include "opencl/bulk/convert_impl.hpp"
#include "opencl/bulk/filter_impl.hpp"
#include "opencl/bulk/transform_impl.hpp"
#include "opencl/device/api_impl.hpp"
#include "opencl/device/device_impl.hpp"
#include "opencl/launch/launch_impl.hpp"
#include "opencl/self_test/check_struct_impl.hpp"
#include "opencl/self_test/self_test_impl.hpp"
#include "opencl/stream/dynamic_stream_impl.hpp"
#include "targets/glsl/source_impl.hpp"
#include "targets/opencl/source_impl.hpp"
