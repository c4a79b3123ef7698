find_package(glfw3 REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

sparkjit_layer(viewer)
target_compile_definitions(sparkjit_viewer PRIVATE GLFW_INCLUDE_VULKAN)
target_link_libraries(sparkjit_viewer PUBLIC sparkjit_gpu PRIVATE PkgConfig::imgui glfw Threads::Threads Vulkan::Vulkan)
