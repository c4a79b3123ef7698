cmake_minimum_required(VERSION 3.25)
project(sparkjit VERSION 0.1.0 LANGUAGES C CXX)

option(SPARKJIT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SPARKJIT_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Contraction to FMA would make float results depend on the processor.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
# GCC 12 wrongly sees overlapping copies in std::string (its bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)

# A layer sees its own folder, the public headers and the layers that it links, so a wrong include
# fails to build.
function(sparkjit_layer name)
  add_library(sparkjit_${name} STATIC ${ARGN})
  target_include_directories(sparkjit_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_compile_features(sparkjit_${name} PUBLIC cxx_std_20)
  target_link_libraries(sparkjit_${name} PRIVATE fmt::fmt)
  # Its objects go into the shared libraries, whose functions nothing may replace.
  set_target_properties(sparkjit_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(sparkjit_${name} PRIVATE -fno-semantic-interposition -ffunction-sections)
endfunction()

# Readers and checkers are most of the code and little of the time, so they are made small.
function(sparkjit_optimise_for_size layer pattern)
  get_target_property(sources sparkjit_${layer} SOURCES)
  list(FILTER sources INCLUDE REGEX ${pattern})
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
endfunction()

if(SPARKJIT_TESTS)
  enable_testing()
endif()

add_subdirectory(compiler)
add_subdirectory(scene)
add_subdirectory(interpreter)
add_subdirectory(runtime)
add_subdirectory(jit)
add_subdirectory(world)
add_subdirectory(api)
add_subdirectory(shaders)
add_subdirectory(gpu)
add_subdirectory(cli)
if(SPARKJIT_TESTS)
  add_subdirectory(tests)
  add_subdirectory(tests/gpu)
endif()
if(SPARKJIT_BENCHMARKS)
  add_subdirectory(bench)
endif()
