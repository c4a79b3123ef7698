sparkjit_layer(api
  ahead_of_time.cpp
  backends.cpp
  inspect.cpp
  pending_file.cpp
  scene.cpp
  world.cpp
  world_programs.cpp
  world_sprites.cpp
  world_views.cpp
)
target_compile_definitions(sparkjit_api PRIVATE SPARKJIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(sparkjit_api PRIVATE sparkjit_${sparkjit_code_generator} sparkjit_world)
