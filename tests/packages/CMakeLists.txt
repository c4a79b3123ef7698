# A game's project, which gets sparkjit from SPARKJIT_URL or else from an installed package.
# scripts/check-packages.sh builds it beside a copy of the examples.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C)

if(SPARKJIT_URL)
  include(FetchContent)
  FetchContent_Declare(sparkjit GIT_REPOSITORY ${SPARKJIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(sparkjit)
else()
  find_package(sparkjit 0.1 REQUIRED)
endif()

add_executable(minimal examples/embedding/minimal.c)
target_link_libraries(minimal PRIVATE sparkjit::sparkjit)

set(SCENES fountain mixed CACHE STRING "The examples to compile ahead of time")
foreach(scene IN LISTS SCENES)
  add_executable(${scene}.aot examples/embedding/ahead_of_time.c)
  target_link_libraries(${scene}.aot PRIVATE sparkjit::runtime)
  sparkjit_add_kernels(${scene}.aot examples/${scene}.toml STEPS 60)
endforeach()
