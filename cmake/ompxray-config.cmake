include("${CMAKE_CURRENT_LIST_DIR}/ompxray-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddTest.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Rebuild.cmake")
