find_package(Threads REQUIRED)

sparkjit_layer(kernels)
target_compile_definitions(sparkjit_kernels PRIVATE SPARKJIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(sparkjit_kernels PUBLIC sparkjit_lowering Threads::Threads PRIVATE PkgConfig::highway)
# Highway includes this file again for each instruction set. The flags change no result: they let the
# compiler make vectors of square roots and conversions.
set_source_files_properties(lane_ops.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")
