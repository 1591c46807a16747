// The library is header-only by default. With CLMARSHAL_COMPILED, which the CMake target clmarshal::compiled
// defines, each header x.hpp leaves out x_impl.hpp, and a library that was built from the same files has its
// functions.
#pragma once

#ifdef CLMARSHAL_COMPILED
#define CLMARSHAL_FUNCTION
#else
#define CLMARSHAL_FUNCTION inline
#endif
