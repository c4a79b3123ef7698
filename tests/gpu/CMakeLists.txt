find_package(GTest REQUIRED)

add_executable(sparkjit_draw_tests blur_test.cpp drawing.cpp effects_test.cpp host_pass_test.cpp look_test.cpp player_test.cpp
               small_device_test.cpp tile_test.cpp upload_test.cpp)
target_link_libraries(sparkjit_draw_tests PRIVATE sparkjit_viewer fmt::fmt GTest::gmock_main Vulkan::Vulkan)
target_compile_definitions(sparkjit_draw_tests PRIVATE SPARKJIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(sparkjit_draw_tests PRIVATE -O0)
# One process, so that the tests share their compiled pipelines.
add_test(NAME draw.pixels COMMAND sparkjit_draw_tests)

add_test(NAME draw.render COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/render_test.sh $<TARGET_FILE:sparkjit_command>)
add_test(NAME draw.window COMMAND xvfb-run -a -s "-screen 0 1024x768x24 -noreset"
                                  ${CMAKE_CURRENT_SOURCE_DIR}/window_test.sh $<TARGET_FILE:sparkjit_command>)
# lavapipe leaks its compiled shaders. The validation layer still reports any Vulkan object that we leak.
set_tests_properties(draw.pixels draw.render draw.window PROPERTIES TIMEOUT 300
                     ENVIRONMENT_MODIFICATION "ASAN_OPTIONS=string_append::detect_leaks=0")
