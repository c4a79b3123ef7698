find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sparkjit_draw_tests ${sources})
target_link_libraries(sparkjit_draw_tests PRIVATE sparkjit_viewer fmt::fmt GTest::gmock_main Vulkan::Vulkan)
target_compile_definitions(sparkjit_draw_tests PRIVATE SPARKJIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(sparkjit_draw_tests PRIVATE -O0)
# One process for each way of drawing, so that its tests share their compiled pipelines.
set(one_way "Agreement.*:HostPass.*:Mesher.*:Play*:Rasteriser.*:Renderer.*:SmallDevice.*:Timeline.*:Upload.*")
add_test(NAME draw.once COMMAND sparkjit_draw_tests --gtest_filter=${one_way})
set(tests draw.once)
foreach(way quads compute cpu avx2 sse2)
  add_test(NAME draw.${way} COMMAND ${CMAKE_COMMAND} -E env DRAWN_BY=${way} $<TARGET_FILE:sparkjit_draw_tests> --gtest_filter=-${one_way})
  list(APPEND tests draw.${way})
endforeach()

add_test(NAME draw.render COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/render_test.sh $<TARGET_FILE:sparkjit_command>)
foreach(device 0 cpu)
  add_test(NAME draw.window.${device} COMMAND ${CMAKE_COMMAND} -E env DRAWN_BY=${device}
           xvfb-run -a -s "-screen 0 1024x768x24 -noreset" ${CMAKE_CURRENT_SOURCE_DIR}/window_test.sh $<TARGET_FILE:sparkjit_command>)
  list(APPEND tests draw.window.${device})
endforeach()
# Two virtual screens that start at once may choose the same number.
set_tests_properties(draw.window.0 draw.window.cpu PROPERTIES RESOURCE_LOCK screen)
# lavapipe leaks its compiled shaders. The validation layer still reports any Vulkan object that we leak.
set_tests_properties(${tests} draw.render PROPERTIES TIMEOUT 300
                     ENVIRONMENT_MODIFICATION "ASAN_OPTIONS=string_append::detect_leaks=0")
