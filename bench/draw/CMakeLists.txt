add_executable(sparkjit_draw_bench baseline.cpp draw_benchmark.cpp)
sparkjit_embed_shaders(sparkjit_draw_bench baseline.vert baseline.frag)
target_link_libraries(sparkjit_draw_bench PRIVATE sparkjit_gpu Vulkan::Vulkan benchmark::benchmark_main)
