find_package(nlohmann_json REQUIRED)

# The languages know nothing of each other or of the IR, and the IR nothing of them.
sparkjit_layer(base FOLDER base)
target_link_libraries(sparkjit_base PRIVATE nlohmann_json::nlohmann_json)
sparkjit_optimise_for_size(base EXCEPT schema)

sparkjit_layer(assembly FOLDER assembly)
target_link_libraries(sparkjit_assembly PUBLIC sparkjit_base)
sparkjit_optimise_for_size(assembly)

# The prelude is built in, so an installed library needs no file.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS motion/prelude.motion)
file(READ motion/prelude.motion prelude)
file(CONFIGURE OUTPUT prelude.inc CONTENT [[R"prelude(@prelude@)prelude"]] @ONLY)
sparkjit_layer(motion FOLDER motion)
target_include_directories(sparkjit_motion PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(sparkjit_motion PUBLIC sparkjit_base PRIVATE nlohmann_json::nlohmann_json)
sparkjit_optimise_for_size(motion EXCEPT "/motion.cpp")

sparkjit_layer(programs FOLDER programs)
target_link_libraries(sparkjit_programs PUBLIC sparkjit_assembly sparkjit_motion)
sparkjit_optimise_for_size(programs EXCEPT state_layout)

sparkjit_layer(ir FOLDER ir)
target_link_libraries(sparkjit_ir PUBLIC sparkjit_base)

sparkjit_layer(lowering FOLDER lowering)
target_link_libraries(sparkjit_lowering PUBLIC sparkjit_ir sparkjit_programs)
sparkjit_optimise_for_size(lowering)
