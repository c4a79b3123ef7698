find_package(nlohmann_json REQUIRED)
pkg_check_modules(highway_sort REQUIRED IMPORTED_TARGET GLOBAL libhwy-contrib libhwy)

sparkjit_layer(world
    blackboard_writes.cpp
box_tree.cpp
  collision_grid.cpp
  commands.cpp
  engine.cpp
  engine_growth.cpp
  engine_collect.cpp
  fault_log.cpp
  flows.cpp
  host_sprites.cpp
  host_words.cpp
  json_values.cpp
  letter_order.cpp
  noticeboard.cpp
  obstacles.cpp
  post_office.cpp
    program_events.cpp
  saved_looks.cpp
saved_sprites.cpp
  saved_world.cpp
  script.cpp
  scripts.cpp
  snapshot.cpp
  state_hash.cpp
    values.cpp
  way_out.cpp
)
target_link_libraries(sparkjit_world PUBLIC sparkjit_interpreter nlohmann_json::nlohmann_json PRIVATE PkgConfig::highway_sort)
# In a large batch GCC stops inlining, which costs collisions a tenth.
set_source_files_properties(collision_grid.cpp obstacles.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
