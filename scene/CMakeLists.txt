find_package(tomlplusplus REQUIRED)

sparkjit_layer(scene
  bridge.cpp
  colors.cpp
  image_file.cpp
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
target_link_libraries(sparkjit_scene PUBLIC sparkjit_compiler PRIVATE tomlplusplus::tomlplusplus )
# It holds the whole of stb_image, whose macros and names must not reach other files.
set_source_files_properties(image_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
sparkjit_optimise_for_size(scene EXCEPT "populate|image_file")
