add_executable(bench-effects effect_files.cpp effects_benchmark.cpp)
target_compile_definitions(bench-effects PRIVATE SPARKJIT_EXAMPLES="${PROJECT_SOURCE_DIR}/examples"
                                                 SPARKJIT_SCRATCH_DIR="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(bench-effects PRIVATE sparkjit::sparkjit fmt::fmt)
sparkjit_add_kernels(bench-effects ../../examples/arcade.toml SYMBOL arcade_kernels STEPS 120)
sparkjit_add_kernels(bench-effects ../../examples/boat.toml SYMBOL boat_kernels STEPS 120)
