# Programs that embed sparkjit. This folder also builds on its own, against an installed sparkjit.
cmake_minimum_required(VERSION 3.25)
project(sparkjit_examples LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(sparkjit 0.1 REQUIRED)
endif()
find_package(SDL2 REQUIRED)
find_package(Vulkan REQUIRED)

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-Wpedantic)

function(add_example name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

add_example(minimal sparkjit::sparkjit)
add_example(brick_sparks sparkjit::sparkjit)
add_example(sdl_host sparkjit::sparkjit SDL2::SDL2)
add_example(vulkan_host sparkjit::sparkjit Vulkan::Vulkan)
add_example(ahead_of_time sparkjit::runtime)
sparkjit_add_kernels(ahead_of_time ../fountain.toml DEPENDS ../fountain.mcp)
