sparkjit_layer(api
  inspect.cpp
  scene.cpp
  state_hash.cpp
  world.cpp
)
target_compile_definitions(sparkjit_api PRIVATE SPARKJIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(sparkjit_api PRIVATE sparkjit_interpreter sparkjit_jit)
