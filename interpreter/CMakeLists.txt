sparkjit_layer(interpreter
  interpreter.cpp
  population.cpp
  run_assembly.cpp
  run_motion.cpp
  shown_sprites.cpp
  waves.cpp
)
target_link_libraries(sparkjit_interpreter PUBLIC sparkjit_scene)
