find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(sparkjit_command
  command_feed.cpp
  commands.cpp
  common.cpp
  compile_command.cpp
  main.cpp
  run_command.cpp
  state_json.cpp
)
add_executable(sparkjit::command ALIAS sparkjit_command)
set_target_properties(sparkjit_command PROPERTIES OUTPUT_NAME sparkjit EXPORT_NAME command)
target_link_libraries(sparkjit_command PRIVATE sparkjit::sparkjit CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

if(SPARKJIT_RENDERER)
  target_sources(sparkjit_command PRIVATE draw_commands.cpp ffmpeg.cpp picture_files.cpp video.cpp)
  target_link_libraries(sparkjit_command PRIVATE PkgConfig::stb)
else()
  target_sources(sparkjit_command PRIVATE no_draw_commands.cpp)
endif()
