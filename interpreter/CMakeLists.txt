sparkjit_layer(interpreter
  interpreter.cpp
  run_assembly.cpp
  shown_sprites.cpp
)
target_link_libraries(sparkjit_interpreter PUBLIC sparkjit_scene)
