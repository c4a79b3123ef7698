find_package(Vulkan REQUIRED GLOBAL)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

sparkjit_layer(gpu)
sparkjit_embed_shaders(sparkjit_gpu ../shaders/plain.vert ../shaders/plain.frag ../shaders/full.vert ../shaders/full.frag)
target_include_directories(sparkjit_gpu PUBLIC ${PROJECT_SOURCE_DIR}/shaders)
target_link_libraries(sparkjit_gpu PUBLIC sparkjit_api PRIVATE PkgConfig::stb Vulkan::Vulkan)
set_source_files_properties(atlas.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
