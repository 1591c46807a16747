find_package(PkgConfig REQUIRED)
find_package(Vulkan REQUIRED)
find_package(glslang CONFIG REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)
pkg_check_modules(spirv_tools REQUIRED IMPORTED_TARGET SPIRV-Tools)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

add_library(graphics_support STATIC support/vulkan_compute.cpp)
target_include_directories(graphics_support PUBLIC .)
target_link_libraries(graphics_support PUBLIC clmarshal::core PkgConfig::epoxy Vulkan::Vulkan
    PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)
# Later releases of glslang name the SPIRV-Tools archives in an order that does not link.
target_link_libraries(graphics_support PRIVATE PkgConfig::spirv_tools)

# Each example checks its own result, so each is a test, of the compiled library too.
foreach(example gl_bytes gl_capture gl_particles vulkan_half_matrices)
    add_executable(${example} ${example}.cpp)
    target_compile_options(${example} PRIVATE -O0)
    target_link_libraries(${example} PRIVATE clmarshal::compiled graphics_support PkgConfig::stb)
    add_test(NAME example_${example} COMMAND ${example})
endforeach()
