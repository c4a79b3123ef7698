sparkjit_layer(capi SOURCES
  boundary.cpp
  brick.cpp
  brick_session.cpp
  drawing.cpp
  effects.cpp
  scenes.cpp
  scripts.cpp
  sprites.cpp
  words.cpp
  worlds.cpp
)
target_compile_definitions(sparkjit_capi PRIVATE SPARKJIT_VERSION="${PROJECT_VERSION}")
# brick.h takes such names as `list` for its own.
set_source_files_properties(brick_session.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
sparkjit_optimise_for_size(capi EXCEPT "sprites|brick.cpp")

if(SPARKJIT_RENDERER)
  sparkjit_layer(capi_vulkan SOURCES painters.cpp)
  target_link_libraries(sparkjit_capi_vulkan PRIVATE Vulkan::Vulkan)
endif()
