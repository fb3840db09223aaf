include(${CMAKE_CURRENT_LIST_DIR}/hone-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/AddPlugin.cmake)
