sparkjit_layer(draw)
target_include_directories(sparkjit_draw PUBLIC ${PROJECT_SOURCE_DIR}/shaders)
target_link_libraries(sparkjit_draw PUBLIC sparkjit_api sparkjit_platform PRIVATE PkgConfig::highway)
target_compile_options(sparkjit_draw PRIVATE -fno-trapping-math)
# Otherwise GCC keeps large structs of vectors in memory, and copies them in halves, which stalls the next load.
target_compile_options(sparkjit_draw PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=4096>)
# The first holds parts of stb, and Highway includes the others again for each instruction set.
set_source_files_properties(atlas.cpp binning.cpp developing.cpp filling.cpp meshing.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
