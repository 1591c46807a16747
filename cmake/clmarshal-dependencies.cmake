# What the library needs, for its own build and for find_package(clmarshal).
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenCL)  # clmarshal::core does without it
