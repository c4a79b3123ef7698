find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(sparkjit_command
  commands.cpp
  common.cpp
  main.cpp
  state_json.cpp
)
set_target_properties(sparkjit_command PROPERTIES OUTPUT_NAME sparkjit)
target_link_libraries(sparkjit_command PRIVATE sparkjit_api CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
