find_package(GTest REQUIRED)

# These see only what the shared library exports.
add_executable(sparkjit_embedding_tests ahead_of_time_test.cpp brick_test.cpp c_api_test.cpp c_drawing_test.cpp)
target_link_libraries(sparkjit_embedding_tests PRIVATE sparkjit::sparkjit GTest::gmock_main)
target_compile_definitions(sparkjit_embedding_tests PRIVATE SPARKJIT_SCENE="${CMAKE_CURRENT_SOURCE_DIR}/mixed.toml")
target_compile_options(sparkjit_embedding_tests PRIVATE -O0)
sparkjit_add_kernels(sparkjit_embedding_tests mixed.toml SYMBOL tried_kernels STEPS 60)
sparkjit_add_kernels(sparkjit_embedding_tests mixed.toml SYMBOL general_kernels STEPS 0)
add_test(NAME embedding.api COMMAND sparkjit_embedding_tests)

set(checks brick minimal sdl vulkan compile)
# A sanitizer's library is larger, exports more, and cannot be loaded into Python.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  list(APPEND checks python exports ahead_of_time)
endif()
foreach(check IN LISTS checks)
  add_test(NAME embedding.${check} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/examples_test.sh ${PROJECT_BINARY_DIR} ${check})
endforeach()
