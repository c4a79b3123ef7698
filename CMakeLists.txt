cmake_minimum_required(VERSION 3.25)
project(sparkjit VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A particle engine that compiles tiny sprite programs to SIMD code")

option(SPARKJIT_JIT "Compile kernels at run time, with LLVM" ON)
option(SPARKJIT_RENDERER "Draw, with Vulkan" ON)
option(SPARKJIT_CLI "Build the sparkjit command" ON)
option(SPARKJIT_INSTALL "Install and package sparkjit" ${PROJECT_IS_TOP_LEVEL})
include(CMakeDependentOption)
set(everything SPARKJIT_JIT SPARKJIT_RENDERER SPARKJIT_CLI)
cmake_dependent_option(SPARKJIT_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL} "${everything}" OFF)
cmake_dependent_option(SPARKJIT_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL} "${everything}" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Most of the time in building and linting goes to library headers, so a target's files are read together.
# Names must therefore differ between them, even in unnamed namespaces.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# Results must be exact whatever a parent project sets. Contraction to FMA would make them depend on the
# processor, and linking with fast maths would flush denormals in every process that loads the library.
add_compile_options(-fno-fast-math -ffp-contract=off)
add_link_options(-fno-fast-math -fno-unsafe-math-optimizations)
foreach(flags CMAKE_CXX_FLAGS CMAKE_CXX_FLAGS_RELEASE CMAKE_CXX_FLAGS_RELWITHDEBINFO)
  string(REPLACE -Ofast -O3 ${flags} "${${flags}}")
endforeach()
# GCC 12 wrongly sees overlapping copies in std::string (its bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
# Clang 19 warns of what the stable sorts of libstdc++ 12 call.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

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
function(sparkjit_optimise_for_size layer EXCEPT pattern)
  target_compile_options(sparkjit_${layer} PRIVATE $<$<CONFIG:Release>:-Os>)
  get_target_property(sources sparkjit_${layer} SOURCES)
  list(FILTER sources INCLUDE REGEX ${pattern})
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
endfunction()

if(SPARKJIT_TESTS)
  enable_testing()
endif()

add_subdirectory(compiler)
add_subdirectory(scene)
add_subdirectory(interpreter)
add_subdirectory(runtime)
add_subdirectory(aot)
add_subdirectory(jit)
add_subdirectory(world)
add_subdirectory(api)
if(SPARKJIT_RENDERER)
  add_subdirectory(shaders)
  add_subdirectory(gpu)
  set(sparkjit_drawing gpu capi_vulkan)
endif()
add_subdirectory(capi)
include(cmake/libraries.cmake)
include(cmake/sparkjit-kernels.cmake)
if(SPARKJIT_CLI)
  add_subdirectory(cli)
endif()
if(SPARKJIT_TESTS)
  add_subdirectory(tests)
  add_subdirectory(tests/gpu)
  add_subdirectory(examples/embedding)
  add_subdirectory(tests/embedding)
endif()
if(SPARKJIT_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(SPARKJIT_INSTALL)
  include(cmake/packages.cmake)
endif()
