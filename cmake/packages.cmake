# What `cmake --install` and `cpack` make. An installed tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sparkjit)
install(TARGETS sparkjit_shared sparkjit_shared_runtime EXPORT sparkjit
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(SPARKJIT_CLI)
  file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(sparkjit_command PROPERTIES INSTALL_RPATH $ORIGIN/${libraries})
  install(TARGETS sparkjit_command EXPORT sparkjit)
endif()
install(DIRECTORY include/sparkjit TYPE INCLUDE)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/sparkjit PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

install(EXPORT sparkjit NAMESPACE sparkjit:: FILE sparkjit-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(sparkjit-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/sparkjit-config.cmake cmake/sparkjit-kernels.cmake
              ${PROJECT_BINARY_DIR}/sparkjit-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
foreach(library sparkjit sparkjit-runtime)
  configure_file(cmake/sparkjit.pc.in ${library}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The sparkjit project")
  set(CPACK_PACKAGE_DESCRIPTION "The sparkjit command, its C and C++ libraries and headers, and a runtime
for kernels that were compiled ahead of time.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  if(SPARKJIT_RENDERER)
    # The Vulkan loader opens a driver as it runs, so no linker knows of one.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "mesa-vulkan-drivers | vulkan-icd")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, libvulkan-dev")
  endif()
  include(CPack)
endif()
