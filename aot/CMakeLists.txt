sparkjit_layer(aot
  precompiled.cpp
  variants.cpp
)
target_compile_definitions(sparkjit_aot PRIVATE SPARKJIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(sparkjit_aot PUBLIC sparkjit_runtime)
