# Adds clmarshal::compiled, from the headers in `include`. It is built in the project that links it, with that project's
# compiler and flags, and only if something does link it.
function(_clmarshal_add_compiled include)
    if(TARGET clmarshal_compiled OR NOT TARGET OpenCL::OpenCL OR NOT CMAKE_CXX_COMPILER_LOADED)
        return()
    endif()
    add_library(clmarshal_compiled STATIC EXCLUDE_FROM_ALL "${include}/clmarshal/compiled.cpp")
    add_library(clmarshal::compiled ALIAS clmarshal_compiled)
    target_compile_definitions(clmarshal_compiled PUBLIC CLMARSHAL_COMPILED)
    target_link_libraries(clmarshal_compiled PUBLIC clmarshal::clmarshal)
    set_target_properties(clmarshal_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()
