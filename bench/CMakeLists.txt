find_package(benchmark CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(imath REQUIRED IMPORTED_TARGET Imath)
pkg_check_modules(bench_epoxy REQUIRED IMPORTED_TARGET epoxy)
find_path(CLMARSHAL_MESHOPTIMIZER_INCLUDE_DIR meshoptimizer.h REQUIRED)
find_library(CLMARSHAL_MESHOPTIMIZER meshoptimizer REQUIRED)

add_executable(clmarshal_bench main.cpp boost_compute.cpp capture.cpp filter.cpp glsl.cpp host_convert.cpp launch.cpp records.cpp transfer.cpp)
target_include_directories(clmarshal_bench SYSTEM PRIVATE "${CLMARSHAL_MESHOPTIMIZER_INCLUDE_DIR}")
target_include_directories(clmarshal_bench PRIVATE ../examples)
target_link_libraries(clmarshal_bench PRIVATE clmarshal benchmark::benchmark CLI11::CLI11 glm::glm PkgConfig::imath PkgConfig::bench_epoxy "${CLMARSHAL_MESHOPTIMIZER}")
# One translation unit: separate ones would all compile the same headers again.
set_source_files_properties(boost_compute.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(clmarshal_bench PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 OUTPUT_NAME clmarshal-bench RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_executable(startup_bench startup.cpp)
target_link_libraries(startup_bench PRIVATE clmarshal)
