# clmarshal_generate(TARGET <target> HEADER <file> TYPES <type>... OUTPUT <file>
#                    [LANG opencl|glsl|json] [SUPPORT <file>] [BUFFERS <name>...] [BINDING <n>] [SET <n>] [READ_ONLY]
#                    [READ_HEADER [OPTIONS <option>...]])
#
# Writes OUTPUT before <target> is built, and again whenever HEADER or a file that it includes changes. The
# header is compiled with the target's include directories, definitions and options, so it has the same layout.
# Without TARGET, the output is part of the default build. Several calls may name one SUPPORT file.
#
# With READ_HEADER, and wherever no C++ program can be built and run, `clmarshal gen` reads the header instead.
function(clmarshal_generate)
    cmake_parse_arguments(PARSE_ARGV 0 arg "READ_ONLY;READ_HEADER" "TARGET;HEADER;OUTPUT;LANG;BINDING;SET;SUPPORT" "TYPES;BUFFERS;OPTIONS")
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_HEADER OR NOT arg_TYPES OR NOT arg_OUTPUT OR NOT "${arg_LANG}" MATCHES "^(|opencl|glsl|json)$")
        message(FATAL_ERROR "Usage: clmarshal_generate([TARGET t] HEADER h TYPES T... OUTPUT file [LANG opencl|glsl|json])")
    endif()
    foreach(default LANG=opencl BINDING=0 SET=-)
        string(REPLACE "=" ";" pair "${default}")
        list(GET pair 0 key)
        if(NOT DEFINED arg_${key})
            list(GET pair 1 arg_${key})
        endif()
    endforeach()
    cmake_path(ABSOLUTE_PATH arg_HEADER)
    cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    cmake_path(GET arg_OUTPUT PARENT_PATH folder)
    string(MD5 id "${arg_OUTPUT}")
    string(SUBSTRING "clmarshal_generator_${id}" 0 28 generator)
    if(arg_READ_HEADER OR NOT CMAKE_CXX_COMPILER_LOADED OR (CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR))
        _clmarshal_generate_by_reading()
        return()
    endif()

    list(JOIN arg_TYPES "," types)

    file(CONFIGURE OUTPUT "${generator}.cpp" CONTENT
        "#undef CLMARSHAL_COMPILED\n#include \"@arg_HEADER@\"\n#define CLMARSHAL_TYPES @types@\n#include <clmarshal/generator_main.cpp>\n" @ONLY)
    add_executable(${generator} EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/${generator}.cpp")
    # The header may include OpenCL, where there is one.
    target_link_libraries(${generator} PRIVATE $<IF:$<BOOL:${OpenCL_LIBRARY}>,clmarshal::clmarshal,clmarshal::core>)
    if(arg_LANG STREQUAL "json")
        find_package(nlohmann_json CONFIG REQUIRED)
        target_link_libraries(${generator} PRIVATE nlohmann_json::nlohmann_json)
        target_compile_definitions(${generator} PRIVATE CLMARSHAL_GENERATE_JSON)
    endif()
    set(words)
    if(arg_LANG STREQUAL "glsl")
        set(words ${arg_BINDING} ${arg_SET} $<IF:$<BOOL:${arg_READ_ONLY}>,read-only,-> ${arg_BUFFERS})
    endif()
    if(arg_SUPPORT)
        cmake_path(ABSOLUTE_PATH arg_SUPPORT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
        if(NOT arg_LANG STREQUAL "opencl" OR arg_SUPPORT STREQUAL arg_OUTPUT)
            message(FATAL_ERROR "clmarshal_generate: SUPPORT needs LANG opencl, and another file than OUTPUT.")
        endif()
        cmake_path(RELATIVE_PATH arg_SUPPORT BASE_DIRECTORY "${folder}" OUTPUT_VARIABLE words)
        string(MD5 id "${arg_SUPPORT}")
        string(SUBSTRING "clmarshal_support_${id}" 0 26 support)
        if(NOT TARGET ${support})
            _clmarshal_write(${support} ${generator} "${arg_SUPPORT}" opencl-support)
        endif()
    endif()
    _clmarshal_write(${generator}_run ${generator} "${arg_OUTPUT}" ${arg_LANG} ${words})
    if(arg_SUPPORT)
        add_dependencies(${generator}_run ${support})
    endif()
    if(arg_TARGET)
        foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS)
            set_property(TARGET ${generator} APPEND PROPERTY ${property} "$<TARGET_PROPERTY:${arg_TARGET},${property}>")
        endforeach()
        add_dependencies(${arg_TARGET} ${generator}_run)
    endif()
endfunction()

# Adds a target that runs `generator` with the further arguments, to write `output`.
function(_clmarshal_write target generator output)
    cmake_path(GET output PARENT_PATH folder)
    # Make deletes the output of a failed rule only if the rule has changed it, so the old file stays.
    add_custom_command(OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
        COMMAND ${generator} "${target}.out" ${ARGN}
        COMMAND "${CMAKE_COMMAND}" -E copy "${target}.out" "${output}"
        DEPENDS ${generator} VERBATIM)
    add_custom_target(${target} ALL DEPENDS "${output}")
endfunction()

# The rest of clmarshal_generate(), whose variables it sees, through the command.
function(_clmarshal_generate_by_reading)
    _clmarshal_reading(command reading "${arg_TARGET}")
    list(TRANSFORM arg_TYPES PREPEND --type=)
    list(TRANSFORM arg_BUFFERS PREPEND --buffer=)
    set(words --lang ${arg_LANG} --binding ${arg_BINDING} ${arg_TYPES} ${arg_BUFFERS} $<$<BOOL:${arg_READ_ONLY}>:--read-only>)
    set(folders "${folder}")
    if(NOT arg_SET STREQUAL "-")
        list(APPEND words --set ${arg_SET})
    endif()
    if(arg_SUPPORT)
        cmake_path(ABSOLUTE_PATH arg_SUPPORT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
        cmake_path(GET arg_SUPPORT PARENT_PATH support_folder)
        list(APPEND words --support "${arg_SUPPORT}")
        list(APPEND folders "${support_folder}")
    endif()
    set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${generator}.d")
    add_custom_command(OUTPUT "${arg_OUTPUT}"
        COMMAND "${CMAKE_COMMAND}" -E make_directory ${folders}
        COMMAND "${command}" gen "${arg_HEADER}" ${words} ${reading} ${arg_OPTIONS} -o "${arg_OUTPUT}" --depfile "${depfile}"
        DEPENDS "${command}" "${arg_HEADER}" DEPFILE "${depfile}" COMMAND_EXPAND_LISTS VERBATIM)
    add_custom_target(${generator}_run ALL DEPENDS "${arg_OUTPUT}")
    if(arg_TARGET)
        add_dependencies(${arg_TARGET} ${generator}_run)
    endif()
endfunction()
