find_package(CLI11 CONFIG REQUIRED)
find_package(draco CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(simdjson CONFIG REQUIRED)

add_library(clmarshal_gltf STATIC files.cpp gltf/accessor.cpp gltf/buffers.cpp gltf/container.cpp gltf/document.cpp
    gltf/draco.cpp gltf/extensions.cpp gltf/json.cpp gltf/mesh.cpp gltf/meshopt.cpp gltf/scene.cpp gltf/skin.cpp
    gltf/transform.cpp gltf/uri.cpp gltf/vertex_layouts.cpp gltf/views.cpp)
target_include_directories(clmarshal_gltf PUBLIC .)
# The tests build the same sources under sanitizers.
add_library(clmarshal_gltf_needs INTERFACE)
target_link_libraries(clmarshal_gltf_needs INTERFACE clmarshal::core draco::draco meshoptimizer::meshoptimizer
    nlohmann_json::nlohmann_json simdjson::simdjson)
target_link_libraries(clmarshal_gltf PUBLIC clmarshal_gltf_needs)

file(READ put_sparse.cl put_sparse)
file(CONFIGURE OUTPUT put_sparse.inc CONTENT "R\"kernel(@put_sparse@)kernel\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS put_sparse.cl)

add_executable(clmarshal_command main.cpp capture_command.cpp device_accessors.cpp device_commands.cpp
    layout_commands.cpp scene_capture.cpp triangle_sink.cpp)
target_include_directories(clmarshal_command PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(clmarshal_command PRIVATE CLMARSHAL_VERSION="${PROJECT_VERSION}")
target_link_libraries(clmarshal_command PRIVATE clmarshal clmarshal_gltf CLI11::CLI11)
set_target_properties(clmarshal_command PROPERTIES OUTPUT_NAME clmarshal RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# One translation unit each: separate ones would all compile the same headers again.
set_target_properties(clmarshal_gltf clmarshal_command PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
if(CLMARSHAL_INSTALL)
    install(TARGETS clmarshal_command DESTINATION bin)
endif()
