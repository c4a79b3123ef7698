find_package(tomlplusplus REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

sparkjit_layer(scene
  bridge.cpp
  level_reader.cpp
  map_reader.cpp
  populate.cpp
  program_reader.cpp
  reading.cpp
  scene_reader.cpp
  sprite_reader.cpp
  stage_reader.cpp
  toml_reader.cpp
)
target_link_libraries(sparkjit_scene PUBLIC sparkjit_compiler PRIVATE tomlplusplus::tomlplusplus PkgConfig::stb)
sparkjit_optimise_for_size(scene EXCEPT populate)
