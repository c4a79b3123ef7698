include(${CMAKE_CURRENT_LIST_DIR}/sparkjit-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/sparkjit-kernels.cmake)
