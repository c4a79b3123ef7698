sparkjit_layer(api
  backends.cpp
  inspect.cpp
  pending_file.cpp
  scene.cpp
  world.cpp
  world_programs.cpp
  world_sprites.cpp
)
target_compile_definitions(sparkjit_api PRIVATE SPARKJIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(sparkjit_api PRIVATE sparkjit_jit sparkjit_world)
