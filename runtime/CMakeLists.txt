find_package(TBB REQUIRED)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)

sparkjit_layer(runtime
  array_pool.cpp
  block_store.cpp
  block_views.cpp
  column_backend.cpp
  crew.cpp
  groups.cpp
  headings.cpp
  kernel_cache.cpp
  kernel_caller.cpp
  kernel_tables.cpp
  lane_ops.cpp
  named_sprites.cpp
  nursery.cpp
  router.cpp
  storage.cpp
  swaps.cpp
  wave_runner.cpp
  worker.cpp
)
target_link_libraries(sparkjit_runtime PUBLIC sparkjit_scene TBB::tbb PRIVATE PkgConfig::highway)
# Highway includes this file again for each instruction set.
set_source_files_properties(lane_ops.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
