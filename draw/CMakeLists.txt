sparkjit_layer(draw)
target_include_directories(sparkjit_draw PUBLIC ${PROJECT_SOURCE_DIR}/shaders)
target_link_libraries(sparkjit_draw PUBLIC sparkjit_api sparkjit_platform PRIVATE PkgConfig::highway)
target_compile_options(sparkjit_draw PRIVATE -fno-trapping-math)
# The first holds parts of stb, and Highway includes the others again for each instruction set.
set_source_files_properties(atlas.cpp binning.cpp developing.cpp filling.cpp meshing.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
