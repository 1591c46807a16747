find_package(GTest CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(Python3 REQUIRED)
find_package(spirv_cross_c_shared CONFIG REQUIRED)

set(CLMARSHAL_MESHES "" CACHE PATH "A folder of glTF files and their expected.json, to test capture on")
set(CLMARSHAL_STRUCT_SEED 1 CACHE STRING "Seed of the random C++ structs")
set(CLMARSHAL_STRUCT_COUNT 16 CACHE STRING "How many random C++ structs to compile")

add_library(test_support STATIC support/reference.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC clmarshal GTest::gmock_main glm::glm nlohmann_json::nlohmann_json)

# Each program is one translation unit: separate ones would all compile the same headers again.
function(add_test_program name)
    add_executable(${name}_tests ${ARGN})
    target_link_libraries(${name}_tests PRIVATE test_support)
    target_compile_options(${name}_tests PRIVATE -O0 -Wno-sign-compare)
    set_target_properties(${name}_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

function(sanitize name sanitizers)
    target_compile_options(${name}_tests PRIVATE -fsanitize=${sanitizers} -fno-sanitize-recover=all)
    target_link_options(${name}_tests PRIVATE -fsanitize=${sanitizers})
endfunction()

function(add_driver_test name driver)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT
        "CLMARSHAL_DEVICE=${driver};CLMARSHAL_CACHE_DIR=;RUSTICL_ENABLE=llvmpipe;ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1")
endfunction()

# Host code, under ASan and UBSan.
add_test_program(host json_test.cpp codec/codec_test.cpp host/convert_test.cpp layout/block_layout_test.cpp
    layout/builder_test.cpp layout/format_test.cpp targets/glsl_test.cpp targets/opencl_test.cpp reflect/layout_of_test.cpp
    reflect/shared_bytes_test.cpp compare/compare_test.cpp
    fuzz/input_test.cpp)
get_target_property(gltf_sources clmarshal_gltf SOURCES)
list(TRANSFORM gltf_sources PREPEND "${PROJECT_SOURCE_DIR}/src/")
target_sources(host_tests PRIVATE ${gltf_sources})
target_include_directories(host_tests PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(host_tests PRIVATE clmarshal_gltf_needs)
sanitize(host address,undefined)

add_test_program(fast_math codec/codec_test.cpp)
target_compile_options(fast_math_tests PRIVATE -O2 -ffast-math)
target_link_options(fast_math_tests PRIVATE -ffast-math)
add_test_program(glm reflect/glm_configured_test.cpp)
set_target_properties(glm_tests PROPERTIES CXX_EXTENSIONS ON)
foreach(program host fast_math glm)
    add_test(NAME ${program} COMMAND ${program}_tests)
endforeach()

# OpenCL, on three drivers. Oclgrind calls itself a GPU, so it runs the staged kernels, but only without
# optimisation. PoCL is made to run them with it.
set(opencl_sources support/oclgrind.cpp support/stand_in.cpp opencl/accessors_test.cpp opencl/build_test.cpp opencl/check_struct_test.cpp
    opencl/driver_fault_test.cpp opencl/formats_test.cpp opencl/group_test.cpp opencl/lesser_device_test.cpp opencl/route_fault_test.cpp
    opencl/self_test_test.cpp opencl/shared_bytes_test.cpp opencl/stream_test.cpp launch/arguments_test.cpp launch/launch_test.cpp
    bulk/capture_test.cpp bulk/convert_test.cpp bulk/filter_test.cpp bulk/pose_test.cpp bulk/transform_test.cpp)
add_test_program(opencl ${opencl_sources})
add_test_program(sanitized ${opencl_sources})
sanitize(sanitized address,undefined)
add_test_program(thread opencl/threads_test.cpp)
sanitize(thread thread)
set(oclgrind "${CMAKE_CURRENT_SOURCE_DIR}/under-oclgrind")
add_driver_test(opencl_on_pocl pocl sanitized_tests)
add_driver_test(opencl_on_rusticl rusticl opencl_tests --gtest_filter=-*PlantedFaultInARoute*)
add_driver_test(staged_on_pocl pocl opencl_tests --gtest_filter=Groups.*:*Transforms*:Filters.*:Captures.*:Poses.*:DeviceConvert.*:LesserDevice.*)
set_property(TEST staged_on_pocl APPEND PROPERTY ENVIRONMENT CLMARSHAL_STAGED=1)
# Planted faults make bad accesses on purpose.
add_driver_test(opencl_on_oclgrind oclgrind "${oclgrind}" $<TARGET_FILE:opencl_tests> --gtest_filter=-*PlantedFault*)
add_driver_test(threads pocl setarch -R $<TARGET_FILE:thread_tests>)  # TSan needs a predictable address space
set_property(TEST threads APPEND PROPERTY ENVIRONMENT "TSAN_OPTIONS=ignore_noninstrumented_modules=1")

# GL, Vulkan, and random layouts and structs on everything.
add_custom_command(OUTPUT random_structs.cpp DEPENDS property/make_structs.py VERBATIM
    COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/property/make_structs.py" ${CLMARSHAL_STRUCT_SEED} ${CLMARSHAL_STRUCT_COUNT} random_structs.cpp)
add_test_program(graphics graphics/block_test.cpp graphics/gl_test.cpp graphics/glsl_test.cpp graphics/shader_check_test.cpp
    property/layouts_test.cpp random_structs.cpp)
target_link_libraries(graphics_tests PRIVATE graphics_support spirv-cross-c-shared)
add_driver_test(graphics pocl graphics_tests)
add_driver_test(random_on_rusticl rusticl graphics_tests --gtest_filter=Promises.*)
add_driver_test(random_on_oclgrind oclgrind "${oclgrind}" $<TARGET_FILE:graphics_tests> --gtest_filter=Promises.*)

# The command, the generator, compile errors, packages and the manual, as users meet them.
foreach(script capture pose compression check commands generator compiler package docs layers)
    add_driver_test(${script} pocl "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/command/${script}_test.py")
    set_property(TEST ${script} APPEND PROPERTY ENVIRONMENT "CLMARSHAL_BUILD=${PROJECT_BINARY_DIR}" "CLMARSHAL_MESHES=${CLMARSHAL_MESHES}")
endforeach()
set_tests_properties(opencl_on_oclgrind opencl_on_rusticl opencl_on_pocl graphics PROPERTIES COST 100)
