# The two shared libraries. They are made of the same objects, so they give the same results.
function(sparkjit_library target name file)
  add_library(${target} SHARED)
  add_library(sparkjit::${name} ALIAS ${target})
  foreach(layer base platform assembly motion programs ir lowering effect scene backend interpreter kernels runtime
                collision messages simulation engine saving api draw capi ${ARGN})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:sparkjit_${layer}>)
  endforeach()
  # Linking a layer brings the libraries that it uses. The API's own would bring the JIT.
  list(TRANSFORM ARGN PREPEND sparkjit_)
  target_link_libraries(${target} PRIVATE sparkjit_runtime sparkjit_saving sparkjit_scene ${ARGN})
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

  set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports},--gc-sections,--as-needed,-Bsymbolic-functions)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${file} EXPORT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib LINKER_LANGUAGE CXX LINK_DEPENDS ${exports})
endfunction()

sparkjit_library(sparkjit_shared sparkjit sparkjit ${sparkjit_code_generator} gpu ${sparkjit_with_vulkan})
sparkjit_library(sparkjit_shared_runtime runtime sparkjit-runtime no_jit)
