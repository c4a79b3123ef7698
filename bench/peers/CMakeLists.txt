find_package(hwy REQUIRED)
find_program(SPARKJIT_ISPC ispc)
pkg_check_modules(LUAJIT IMPORTED_TARGET luajit)

# The fastest of ISPC 1.17's targets on Zen 5: for most files, then for steady.ispc.
set(SPARKJIT_ISPC_AVX512 "avx512skx-i32x16;avx512skx-i8x64" CACHE STRING "ISPC's targets for AVX-512")
set(SPARKJIT_ISPC_AVX2 "avx2-i32x8;avx2-i16x16" CACHE STRING "ISPC's targets for AVX2")

function(add_ispc_kernels library narrow wide)
  set(command ${SPARKJIT_ISPC} -O3 --opt=fast-math --math-lib=fast --pic --wno-perf --enable-llvm-intrinsics)
  set(names fountain embers guardians effects steady)
  set(targets ${narrow} ${narrow} ${narrow} ${narrow} ${wide})
  foreach(name target IN ZIP_LISTS names targets)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${library}_${name}.o)
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${command} --target=${target} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.ispc -o ${object}
      DEPENDS ${name}.ispc lifetimes.isph random.isph pool.h)
    target_sources(${library} PRIVATE ${object})
  endforeach()
  list(APPEND command --target=${narrow})
  list(JOIN command "\",\"" words)
  target_compile_definitions(${library} PRIVATE SPARKJIT_ISPC_COMMAND="${words}")
endfunction()

# Each peer is compiled as its author would.
set(CMAKE_UNITY_BUILD OFF)

# The flags are for compiling only: linking with -ffast-math would flush the whole process's denormals.
function(add_peers isa)
  set(library sparkjit_peers_${isa})
  add_library(${library} STATIC baseline.cpp memory.cpp peers.cpp rain.cpp scripts.cpp)
  target_compile_options(${library} PRIVATE -O3 -ffast-math -ffp-contract=fast -fopenmp-simd ${ARGN})
  target_include_directories(${library} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${library} PRIVATE hwy::hwy)

  # What -march=native means goes on the command line, so that a compiler cache tells machines apart.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} ${ARGN} -dM -E -x c++ /dev/null OUTPUT_VARIABLE macros)
  string(MD5 processor "${macros}")
  target_compile_definitions(${library} PRIVATE SPARKJIT_PROCESSOR=${processor} SPARKJIT_PEER_ISA=${isa}
                                                SPARKJIT_PEERS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

  if(macros MATCHES __AVX512VL__)
    target_compile_options(${library} PRIVATE -mprefer-vector-width=512)
    set(ispc_targets ${SPARKJIT_ISPC_AVX512})
    set(vectors AVX-512)
  elseif(macros MATCHES __AVX2__)
    set(ispc_targets ${SPARKJIT_ISPC_AVX2})
    set(vectors AVX2)
  else()
    set(vectors ${CMAKE_SYSTEM_PROCESSOR})
  endif()
  target_compile_definitions(${library} PRIVATE SPARKJIT_PEER_VECTORS="${vectors}")
  set(${isa}_vectors ${vectors} PARENT_SCOPE)
  if(SPARKJIT_ISPC AND ispc_targets)
    add_ispc_kernels(${library} ${ispc_targets})
  endif()
  if(LUAJIT_FOUND)
    target_sources(${library} PRIVATE luajit.cpp)
    target_link_libraries(${library} PRIVATE PkgConfig::LUAJIT)
    target_compile_definitions(${library} PRIVATE SPARKJIT_LUAJIT)
  endif()
endfunction()

add_peers(native -march=native)
if(native_vectors MATCHES AVX)
  # Highway counts AES and carry-less multiplication as part of AVX2.
  add_peers(avx2 -march=x86-64-v3 -maes -mpclmul -mtune=native)
  set_target_properties(sparkjit_peers_avx2 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
