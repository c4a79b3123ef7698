add_executable(bench-survey awkward_scenes.cpp calls.cpp survey.cpp words.cpp)
target_link_libraries(bench-survey PRIVATE sparkjit::sparkjit fmt::fmt)
target_compile_options(bench-survey PRIVATE -O1)
