find_package(CLI11 CONFIG REQUIRED)
find_package(draco CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(simdjson CONFIG REQUIRED)
find_package(spirv_cross_c_shared CONFIG REQUIRED)

# Clang's own CMake package needs all of LLVM's tools. libclang, its header and its built-in headers lie under one prefix.
file(GLOB llvm_prefixes /usr/lib/llvm-*)
list(SORT llvm_prefixes COMPARE NATURAL ORDER DESCENDING)
find_path(CLMARSHAL_CLANG_PREFIX include/clang-c/Index.h PATHS ${CMAKE_PREFIX_PATH} ${llvm_prefixes} /usr/local /usr NO_DEFAULT_PATH REQUIRED)
find_library(CLMARSHAL_CLANG_LIBRARY clang HINTS "${CLMARSHAL_CLANG_PREFIX}" PATH_SUFFIXES lib lib64 REQUIRED)
file(GLOB clang_versions "${CLMARSHAL_CLANG_PREFIX}/lib*/clang/*")
find_path(CLMARSHAL_CLANG_RESOURCES include/opencl-c-base.h PATHS ${clang_versions} NO_DEFAULT_PATH REQUIRED)

add_library(clmarshal_files STATIC files.cpp)
target_include_directories(clmarshal_files PUBLIC .)
target_link_libraries(clmarshal_files PUBLIC clmarshal::core)

add_library(clmarshal_gltf STATIC gltf/accessor.cpp gltf/buffers.cpp gltf/container.cpp gltf/document.cpp
    gltf/draco.cpp gltf/extensions.cpp gltf/json.cpp gltf/mesh.cpp gltf/meshopt.cpp gltf/scene.cpp gltf/skin.cpp
    gltf/transform.cpp gltf/uri.cpp gltf/vertex_layouts.cpp gltf/views.cpp)
target_include_directories(clmarshal_gltf PUBLIC .)
# The tests build the same sources under sanitizers.
add_library(clmarshal_gltf_needs INTERFACE)
target_link_libraries(clmarshal_gltf_needs INTERFACE clmarshal_files draco::draco meshoptimizer::meshoptimizer
    nlohmann_json::nlohmann_json simdjson::simdjson)
target_link_libraries(clmarshal_gltf PUBLIC clmarshal_gltf_needs)

file(READ put_sparse.cl put_sparse)
file(CONFIGURE OUTPUT put_sparse.inc CONTENT "R\"kernel(@put_sparse@)kernel\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS put_sparse.cl)

add_library(clmarshal_declarations STATIC declarations.cpp)

target_link_libraries(clmarshal_declarations PUBLIC clmarshal_files nlohmann_json::nlohmann_json)

# It must not link OpenCL, nor the command libclang.
add_executable(clmarshal_reader reader/annotations.cpp reader/main.cpp reader/records.cpp reader/source_reader.cpp
    reader/types.cpp reader/unit.cpp)
target_include_directories(clmarshal_reader SYSTEM PRIVATE "${CLMARSHAL_CLANG_PREFIX}/include")
target_compile_definitions(clmarshal_reader PRIVATE CLMARSHAL_CLANG_RESOURCES="${CLMARSHAL_CLANG_RESOURCES}")
target_link_libraries(clmarshal_reader PRIVATE clmarshal_declarations spirv-cross-c-shared "${CLMARSHAL_CLANG_LIBRARY}")
set_target_properties(clmarshal_reader PROPERTIES OUTPUT_NAME clmarshal-reader RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_executable(clmarshal_command main.cpp capture_command.cpp check_command.cpp confirm.cpp device_accessors.cpp device_commands.cpp
    inputs.cpp layout_commands.cpp pairs.cpp scene_capture.cpp selection.cpp triangle_sink.cpp)
add_dependencies(clmarshal_command clmarshal_reader)
target_include_directories(clmarshal_command PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(clmarshal_command PRIVATE CLMARSHAL_VERSION="${PROJECT_VERSION}")
target_link_libraries(clmarshal_command PRIVATE clmarshal clmarshal_declarations clmarshal_gltf CLI11::CLI11)
set_target_properties(clmarshal_command PROPERTIES OUTPUT_NAME clmarshal RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# One translation unit each: separate ones would all compile the same headers again.
set_target_properties(clmarshal_gltf clmarshal_command clmarshal_reader PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
if(CLMARSHAL_INSTALL)
    install(TARGETS clmarshal_command clmarshal_reader DESTINATION bin)
endif()
