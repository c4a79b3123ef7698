find_package(Vulkan REQUIRED GLOBAL)
find_package(glfw3 REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(gpu_libraries REQUIRED IMPORTED_TARGET imgui stb)

sparkjit_layer(gpu
  # Vulkan objects
  device.cpp frames.cpp memory.cpp pipeline.cpp swapchain.cpp target.cpp
  # Sprites
  atlas.cpp baked_stage.cpp block_cache.cpp block_plan.cpp painter.cpp renderer.cpp view.cpp vulkan_painter.cpp
  # The viewer
  controls.cpp overlay.cpp player.cpp timeline.cpp viewer.cpp window.cpp)
sparkjit_embed_shaders(sparkjit_gpu ../shaders/plain.vert ../shaders/plain.frag ../shaders/full.vert ../shaders/full.frag)
target_include_directories(sparkjit_gpu PUBLIC ${PROJECT_SOURCE_DIR}/shaders)
target_link_libraries(sparkjit_gpu
  PUBLIC sparkjit_api
  PRIVATE PkgConfig::gpu_libraries glfw Threads::Threads Vulkan::Vulkan)
