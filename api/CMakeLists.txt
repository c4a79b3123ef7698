sparkjit_layer(api)
target_compile_definitions(sparkjit_api PRIVATE SPARKJIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(sparkjit_api PRIVATE sparkjit_${sparkjit_code_generator} sparkjit_runtime sparkjit_saving sparkjit_scene)
sparkjit_optimise_for_size(api EXCEPT "/world(_effects|_sprites|_views)?[.]cpp")
