find_package(TBB REQUIRED GLOBAL)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET GLOBAL libhwy)

sparkjit_layer(platform)
target_link_libraries(sparkjit_platform PUBLIC sparkjit_base TBB::tbb PRIVATE PkgConfig::highway)
# ThreadSanitizer cannot see how TBB's library orders what its headers do. Without inlining, the whole
# program might be given this file's copies of atomic operations, which it does not see either.
set_source_files_properties(thread_arena.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-fno-sanitize=thread;-O2")
