find_package(tomlplusplus REQUIRED)

sparkjit_layer(scene)
target_link_libraries(sparkjit_scene PUBLIC sparkjit_effect PRIVATE tomlplusplus::tomlplusplus)
# It holds the whole of stb_image, whose macros and names must not reach other files.
set_source_files_properties(image_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
sparkjit_optimise_for_size(scene EXCEPT image_file)
