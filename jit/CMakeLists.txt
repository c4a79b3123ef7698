find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)

sparkjit_layer(jit
  emit_kernel.cpp
  jit.cpp
  vector_builder.cpp
)
target_include_directories(sparkjit_jit SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
# The shared library's symbols are versioned, so it can share a process with Mesa's older LLVM.
target_link_libraries(sparkjit_jit PUBLIC sparkjit_runtime PRIVATE LLVM)
