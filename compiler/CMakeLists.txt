find_package(nlohmann_json REQUIRED)

# The prelude is built in, so an installed library needs no file.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS motion/prelude.motion)
file(READ motion/prelude.motion prelude)
file(CONFIGURE OUTPUT prelude.inc CONTENT [[R"prelude(@prelude@)prelude"]] @ONLY)

sparkjit_layer(compiler
  assembly_reader.cpp
  diagnostics.cpp
  ir.cpp
  ir_builder.cpp
  ir_fold.cpp
  ir_variables.cpp
  lower_assembly.cpp
  lowering.cpp
  motion/checker.cpp
  motion/datum_printer.cpp
  motion/datum_reader.cpp
  motion/definitions.cpp
  motion/expander.cpp
  motion/expander_sprite.cpp
  motion/expander_values.cpp
  motion/forms_body.cpp
  motion/forms_collision.cpp
  motion/forms_events.cpp
  motion/forms_field.cpp
  motion/forms_flow.cpp
  motion/forms_host.cpp
  motion/forms_maths.cpp
  motion/forms_spawn.cpp
  motion/forms_time.cpp
  motion/forms_world.cpp
  motion/lower_motion.cpp
  motion/lower_values.cpp
  motion/modules.cpp
  motion/motion.cpp
  motion/motion_analysis.cpp
  motion/state_layout.cpp
  motion/tree_builder.cpp
  programs.cpp
  source.cpp
  specialise.cpp
  stack_room.cpp
  symbols.cpp
)
target_include_directories(sparkjit_compiler PUBLIC motion PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(sparkjit_compiler PRIVATE nlohmann_json::nlohmann_json)
sparkjit_optimise_for_size(compiler EXCEPT "/motion.cpp|state_layout")
