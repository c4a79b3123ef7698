find_package(TBB REQUIRED)

sparkjit_layer(runtime)
target_link_libraries(sparkjit_runtime PUBLIC sparkjit_backend sparkjit_kernels TBB::tbb)
