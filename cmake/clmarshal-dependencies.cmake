# What the library needs, for its own build and for find_package(clmarshal).
# A C project uses only the command.
if(NOT CMAKE_CXX_COMPILER_LOADED)
    return()
endif()
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenCL)  # clmarshal::core does without it
