find_program(GLSLANG glslangValidator REQUIRED)

# Gives `target` a header for each shader: plain.vert becomes the array `plain_vert` in "plain.vert.h".
function(sparkjit_embed_shaders target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/spirv)
  file(MAKE_DIRECTORY ${folder})
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} array)
    add_custom_command(
      OUTPUT ${folder}/${name}.h
      COMMAND ${GLSLANG} -V --quiet --vn ${array} --depfile ${folder}/${name}.d -o ${folder}/${name}.h ${source}
      DEPENDS ${source}
      DEPFILE ${folder}/${name}.d
      VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${name}.h)
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
