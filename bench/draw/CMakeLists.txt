find_package(CLI11 REQUIRED)

add_executable(sparkjit_draw_bench baseline.cpp draw_benchmark.cpp swarm.cpp)
sparkjit_embed_shaders(sparkjit_draw_bench dot.vert dot.frag textured.vert textured.frag)
target_link_libraries(sparkjit_draw_bench PRIVATE sparkjit_gpu Vulkan::Vulkan CLI11::CLI11 fmt::fmt)
