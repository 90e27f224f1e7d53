# The CMake package and the Debian package.

include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/normbake")
# The libraries are shared and their headers need no others, so the targets are all that a consumer must load.
install(EXPORT normbake-targets NAMESPACE normbake:: FILE normbake-config.cmake DESTINATION "${package_folder}")
write_basic_package_version_file(normbake-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/normbake-config-version.cmake" DESTINATION "${package_folder}")

if(NOT NORMBAKE_COMMAND)
  return()
endif()

install(DIRECTORY configs/ DESTINATION "${CMAKE_INSTALL_DATADIR}/normbake"
  PATTERN build EXCLUDE PATTERN input EXCLUDE PATTERN ".*" EXCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The normbake project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3-numpy, slurm-client")
  include(CPack)
endif()
