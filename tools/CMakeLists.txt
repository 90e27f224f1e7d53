set(plugins normbake_oiio normbake_gdal)
if(TARGET normbake_astc)
  list(APPEND plugins normbake_astc)
endif()

if(NORMBAKE_PYTHON)
  add_subdirectory(python)
endif()
if(NOT NORMBAKE_COMMAND)
  return()
endif()

find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS normbake/*.cpp)
add_executable(normbake ${sources})
add_executable(normbake::normbake ALIAS normbake)
normbake_target(normbake)
# The command is one more user of the public headers.
normbake_check_room(normbake "${CMAKE_CURRENT_SOURCE_DIR}/normbake" CALLS_OS)
target_link_libraries(normbake PRIVATE normbake::pipeline CLI11::CLI11 fmt::fmt)
add_dependencies(normbake ${plugins})

# Generated images, for the examples, the tests and the benchmarks.
add_library(normbake_sample_images STATIC samples/image_io.cpp samples/surfaces.cpp)
normbake_target(normbake_sample_images)
target_link_libraries(normbake_sample_images PUBLIC normbake::core PRIVATE PkgConfig::OIIO)

add_executable(normbake-samples samples/main.cpp samples/repeated_tiff.cpp)
normbake_target(normbake-samples)
target_link_libraries(normbake-samples PRIVATE normbake_sample_images fmt::fmt PkgConfig::LIBTIFF ZLIB::ZLIB)

file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(normbake normbake-samples PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
install(TARGETS normbake normbake-samples)
install(PROGRAMS normbake-slurm TYPE BIN)

# All that is installed.
add_custom_target(normbake_products)
add_dependencies(normbake_products normbake normbake-samples)
if(TARGET normbake_python)
  add_dependencies(normbake_products normbake_python)
endif()

# The command prints its own completions, so they follow the option table.
foreach(entry bash:bash-completion/completions/normbake zsh:zsh/vendor-completions/_normbake
              fish:fish/vendor_completions.d/normbake.fish)
  string(REGEX MATCH "(.*):(.*)/(.*)" parts "${entry}")
  set(script "${CMAKE_CURRENT_BINARY_DIR}/completions.${CMAKE_MATCH_1}")
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:normbake>\" completions ${CMAKE_MATCH_1}
                                OUTPUT_FILE \"${script}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES "${script}" DESTINATION "${CMAKE_INSTALL_DATADIR}/${CMAKE_MATCH_2}" RENAME "${CMAKE_MATCH_3}")
endforeach()
