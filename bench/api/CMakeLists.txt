add_executable(bench-api api_benchmark.cpp)
target_compile_definitions(bench-api PRIVATE SPARKJIT_COMMAND="$<TARGET_FILE:sparkjit_command>"
                                             SPARKJIT_SCENE="${PROJECT_SOURCE_DIR}/bench/workloads/ballistic.toml")
target_link_libraries(bench-api PRIVATE sparkjit::sparkjit benchmark::benchmark_main)
sparkjit_add_kernels(bench-api ../workloads/ballistic.toml SYMBOL tried_kernels STEPS 2)
sparkjit_add_kernels(bench-api ../workloads/ballistic.toml SYMBOL general_kernels STEPS 0)
