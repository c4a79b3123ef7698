# sparkjit_add_kernels(TARGET SCENE [SYMBOL name] [STEPS count] [DEPENDS file...])
#
# Compiles a scene's kernels ahead of time and links them into TARGET as `const sj_kernels name`. DEPENDS
# lists the program files that the scene reads. A cross build runs the `sparkjit` command of the machine that
# builds, which SPARKJIT_HOST_COMMAND names if it is not on PATH.
function(sparkjit_add_kernels target scene)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "SYMBOL;STEPS" DEPENDS)
  if(NOT DEFINED given_SYMBOL)
    set(given_SYMBOL sparkjit_kernels)
  endif()
  set(options --symbol ${given_SYMBOL})
  if(DEFINED given_STEPS)
    list(APPEND options --steps ${given_STEPS})
  endif()

  set(command sparkjit::command)
  if(CMAKE_CROSSCOMPILING)
    find_program(SPARKJIT_HOST_COMMAND sparkjit REQUIRED NO_CMAKE_PATH NO_CMAKE_FIND_ROOT_PATH)
    set(command ${SPARKJIT_HOST_COMMAND})
  endif()
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    list(APPEND options --isa neon)
  else()
    list(APPEND options --isa sse2,avx2,avx512)
  endif()

  cmake_path(ABSOLUTE_PATH scene)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}.${given_SYMBOL}.o)
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${command} compile ${scene} --emit obj ${options} -o ${object}
    DEPENDS ${command} ${scene} ${given_DEPENDS}
    VERBATIM)
  target_sources(${target} PRIVATE ${object})
endfunction()
