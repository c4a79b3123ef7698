find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

add_library(sparkjit_comparison STATIC hunt/comparison.cpp hunt/random_motion.cpp hunt/random_scene.cpp)
target_include_directories(sparkjit_comparison PUBLIC hunt)
target_compile_options(sparkjit_comparison PRIVATE -O1)
target_link_libraries(sparkjit_comparison PUBLIC sparkjit_api fmt::fmt TBB::tbb)

add_executable(sparkjit_hunt hunt/hunt.cpp)
target_link_libraries(sparkjit_hunt PRIVATE sparkjit_comparison)

add_library(sparkjit_readers STATIC fuzz/readers.cpp)
target_include_directories(sparkjit_readers PUBLIC fuzz)
target_compile_options(sparkjit_readers PRIVATE -O1)
target_link_libraries(sparkjit_readers PUBLIC sparkjit_comparison PRIVATE sparkjit_scene)

# Every build compiles the fuzzer's entry, but only one that is instrumented for libFuzzer can link it.
add_library(sparkjit_fuzz_entry OBJECT fuzz/fuzzer.cpp)
target_link_libraries(sparkjit_fuzz_entry PUBLIC sparkjit_readers)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(sparkjit_fuzz)
  target_link_libraries(sparkjit_fuzz PRIVATE sparkjit_fuzz_entry -fsanitize=fuzzer)
endif()

add_executable(sparkjit_tests
  assembly_test.cpp
  births_test.cpp
  clocks_test.cpp
  collection_test.cpp
  command_test.cpp
  contact_test.cpp
  corners_test.cpp
  differential_test.cpp
  effects_differential_test.cpp
  effects_test.cpp
  everyday_files_test.cpp
  examples_test.cpp
  guard_page_test.cpp
  flow_test.cpp
  host_process_test.cpp
  host_test.cpp
  limits_test.cpp
  listening_test.cpp
  load_errors_test.cpp
  motion_test.cpp
  random_test.cpp
  readers_test.cpp
  rollback_test.cpp
  saved_looks_test.cpp
  saving_test.cpp
  state_hash_test.cpp
  reductions_test.cpp
  lean_state_test.cpp
  storage_test.cpp
  words_test.cpp
  support.cpp
)
target_compile_definitions(sparkjit_tests PRIVATE
  SPARKJIT_COMMAND="$<TARGET_FILE:sparkjit_command>" SPARKJIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Test code is slow to optimise and gains nothing from it.
target_compile_options(sparkjit_tests PRIVATE -O0)
target_link_libraries(sparkjit_tests PRIVATE
  sparkjit_readers sparkjit_jit sparkjit_saving sparkjit_runtime sparkjit_scene GTest::gmock_main nlohmann_json::nlohmann_json)
# It uses TBB, whose inline functions must not be instrumented anywhere: see platform/CMakeLists.txt.
set_source_files_properties(host_process_test.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-fno-sanitize=thread;-O2")
# In every preset, since reading GoogleTest for each file takes minutes.
set_target_properties(sparkjit_tests PROPERTIES UNITY_BUILD ON)
add_dependencies(sparkjit_tests sparkjit_command)
gtest_discover_tests(sparkjit_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST)

add_executable(sparkjit_allocation_test allocation_test.cpp)
# It replaces new and delete with malloc and free, which GCC takes for a mismatch.
target_compile_options(sparkjit_allocation_test PRIVATE -Wno-mismatched-new-delete)
target_link_libraries(sparkjit_allocation_test PRIVATE sparkjit_api GTest::gtest_main)
gtest_discover_tests(sparkjit_allocation_test DISCOVERY_MODE PRE_TEST)
