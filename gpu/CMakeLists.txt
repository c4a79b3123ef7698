if(NOT SPARKJIT_RENDERER)
  sparkjit_layer(gpu SOURCES renderer.cpp absent.cpp)
  target_link_libraries(sparkjit_gpu PUBLIC sparkjit_draw)
  return()
endif()

find_package(Vulkan REQUIRED GLOBAL)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /absent.cpp$)
sparkjit_layer(gpu SOURCES ${sources})
file(GLOB shaders CONFIGURE_DEPENDS ../shaders/*.vert ../shaders/*.frag ../shaders/*.comp)
sparkjit_embed_shaders(sparkjit_gpu ${shaders})
target_link_libraries(sparkjit_gpu PUBLIC sparkjit_draw PRIVATE Vulkan::Vulkan)
