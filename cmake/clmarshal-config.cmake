include("${CMAKE_CURRENT_LIST_DIR}/clmarshal-dependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/clmarshal-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/clmarshal-generate.cmake")
