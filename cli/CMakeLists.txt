find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

add_executable(sparkjit_command
  command_feed.cpp
  commands.cpp
  common.cpp
  draw_commands.cpp
  main.cpp
  picture_files.cpp
  run_command.cpp
  state_json.cpp
  video.cpp
)
set_target_properties(sparkjit_command PROPERTIES OUTPUT_NAME sparkjit)
target_link_libraries(sparkjit_command PRIVATE sparkjit_gpu PkgConfig::stb CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
