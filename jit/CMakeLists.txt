# The API calls jit.hpp, and the linker decides whether LLVM is behind it.
sparkjit_layer(no_jit SOURCES absent.cpp)
target_link_libraries(sparkjit_no_jit PUBLIC sparkjit_ir)

if(NOT SPARKJIT_JIT)
  set(sparkjit_code_generator no_jit PARENT_SCOPE)
  return()
endif()
set(sparkjit_code_generator jit PARENT_SCOPE)

find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
sparkjit_layer(jit SOURCES byte_stages.cpp emit_kernel.cpp jit.cpp loop_plan.cpp vector_builder.cpp waking_work.cpp)
target_include_directories(sparkjit_jit SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
# The shared library's symbols are versioned, so it can share a process with Mesa's older LLVM.
target_link_libraries(sparkjit_jit PUBLIC sparkjit_ir PRIVATE LLVM)
