// The structs and enums of a C, C++ or OpenCL C file, as libclang sees them.
#pragma once

#include "declarations.hpp"

namespace clmarshal::cli {

/// Throws the compiler's messages if the file does not compile.
ReadResult read_source(const ReadRequest& request);

}  // namespace clmarshal::cli
