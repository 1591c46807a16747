find_package(GTest CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_library(test_support STATIC support/reference.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC clmarshal GTest::gmock_main glm::glm nlohmann_json::nlohmann_json)

# Each program is one translation unit: separate ones would all compile the same headers again.
function(add_test_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE test_support)
    target_compile_options(${name} PRIVATE -O1 -Wno-sign-compare)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

add_test_program(host_tests json_test.cpp host/codec_test.cpp host/convert_test.cpp layout/builder_test.cpp
    layout/format_test.cpp print/opencl_test.cpp reflect/layout_of_test.cpp)
add_test_program(fast_math_tests host/codec_test.cpp)
target_compile_options(fast_math_tests PRIVATE -O3 -ffast-math)
target_link_options(fast_math_tests PRIVATE -ffast-math)
add_test_program(glm_tests reflect/glm_configured_test.cpp)
set_target_properties(glm_tests PROPERTIES CXX_EXTENSIONS ON)
foreach(program host fast_math glm)
    add_test(NAME ${program} COMMAND ${program}_tests)
endforeach()

add_test_program(opencl_tests opencl/accessors_test.cpp opencl/build_test.cpp opencl/formats_test.cpp
    opencl/group_test.cpp opencl/self_test_test.cpp opencl/stream_test.cpp)
add_test_program(bulk_tests bulk/capture_test.cpp bulk/convert_test.cpp bulk/filter_test.cpp bulk/transform_test.cpp)
