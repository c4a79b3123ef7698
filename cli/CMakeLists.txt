find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(spng REQUIRED IMPORTED_TARGET spng)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sparkjit_command ${sources})
add_executable(sparkjit::command ALIAS sparkjit_command)
set_target_properties(sparkjit_command PROPERTIES OUTPUT_NAME sparkjit EXPORT_NAME command)
target_compile_definitions(sparkjit_command PRIVATE SPARKJIT_VIEWER=$<BOOL:${SPARKJIT_RENDERER}>)
target_link_libraries(sparkjit_command PRIVATE
  sparkjit::sparkjit CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json PkgConfig::spng Threads::Threads)
