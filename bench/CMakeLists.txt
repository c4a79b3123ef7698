find_package(benchmark REQUIRED)
add_subdirectory(api)
add_subdirectory(draw)
add_subdirectory(effects)
add_subdirectory(peers)
add_subdirectory(survey)

add_library(sparkjit_workloads OBJECT workloads.cpp)
target_link_libraries(sparkjit_workloads PUBLIC sparkjit_api fmt::fmt)
target_compile_definitions(sparkjit_workloads PUBLIC SPARKJIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_library(sparkjit_harness OBJECT chart.cpp contenders.cpp costs.cpp main.cpp results.cpp tables.cpp timing.cpp)
target_link_libraries(sparkjit_harness PUBLIC sparkjit_workloads benchmark::benchmark)
target_compile_definitions(sparkjit_harness PRIVATE SPARKJIT_COMMAND="$<TARGET_FILE:sparkjit_command>"
                                                    SPARKJIT_SCRATCH_DIR="${CMAKE_CURRENT_BINARY_DIR}")

if(SPARKJIT_TESTS)
  find_package(GTest REQUIRED)
  add_library(sparkjit_same_work OBJECT same_work_test.cpp)
  target_link_libraries(sparkjit_same_work PUBLIC sparkjit_workloads GTest::gtest_main)
endif()

# The harness is compiled once and linked with each build of the peers, which also sets the JIT's
# instruction set.
foreach(isa native avx2)
  if(NOT TARGET sparkjit_peers_${isa})
    continue()
  endif()
  add_executable(bench-${isa})
  add_dependencies(bench-${isa} sparkjit_command)
  target_link_libraries(bench-${isa} PRIVATE sparkjit_harness sparkjit_workloads sparkjit_peers_${isa})
  if(SPARKJIT_TESTS)
    add_executable(same-work-${isa})
    target_link_libraries(same-work-${isa} PRIVATE sparkjit_same_work sparkjit_workloads sparkjit_peers_${isa})
    add_test(NAME peers_do_the_same_work_${isa} COMMAND same-work-${isa})
  endif()
endforeach()
