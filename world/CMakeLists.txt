find_package(nlohmann_json REQUIRED)
pkg_check_modules(highway_sort REQUIRED IMPORTED_TARGET GLOBAL libhwy-contrib libhwy)

sparkjit_layer(collision FOLDER collision)
target_link_libraries(sparkjit_collision PUBLIC sparkjit_backend)

sparkjit_layer(messages FOLDER messages)
target_link_libraries(sparkjit_messages PUBLIC sparkjit_backend nlohmann_json::nlohmann_json PRIVATE PkgConfig::highway_sort)
set_source_files_properties(messages/json_values.cpp messages/fault_log.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)

sparkjit_layer(simulation FOLDER simulation)
target_link_libraries(sparkjit_simulation PUBLIC sparkjit_collision sparkjit_messages sparkjit_interpreter)

sparkjit_layer(engine FOLDER engine)
target_link_libraries(sparkjit_engine PUBLIC sparkjit_simulation PRIVATE sparkjit_scene)
set_source_files_properties(engine/commands.cpp engine/instance_commands.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)

sparkjit_layer(saving FOLDER saving)
target_link_libraries(sparkjit_saving PUBLIC sparkjit_engine)
sparkjit_optimise_for_size(saving EXCEPT "(sprites|hash)[.]cpp")
