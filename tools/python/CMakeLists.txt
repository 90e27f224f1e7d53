set(PYBIND11_NOPYTHON ON)
find_package(pybind11 2.10 CONFIG QUIET)
if(pybind11_FOUND)
  # The Python that pybind11 was installed for precedes any other on the PATH. Python_EXECUTABLE overrides this.
  cmake_path(GET pybind11_INCLUDE_DIR PARENT_PATH prefix)
  find_program(Python_EXECUTABLE python3 HINTS "${prefix}/bin")
  find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
endif()
if(NOT Python_FOUND AND SKBUILD)
  message(FATAL_ERROR "The Python module needs pybind11 and Python's headers")
elseif(NOT Python_FOUND)
  message(STATUS "The Python module is left out, since it needs pybind11 and Python's headers")
  return()
endif()

# The package is put together in python/normbake of the build folder, so PYTHONPATH=build/python imports it.
set(package "${PROJECT_BINARY_DIR}/python/normbake")
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB scripts CONFIGURE_DEPENDS normbake/*.py normbake/*.pyi normbake/py.typed)

Python_add_library(normbake_python MODULE WITH_SOABI ${sources})
normbake_target(normbake_python)
normbake_check_room(normbake_python "${CMAKE_CURRENT_SOURCE_DIR}" CALLS_OS)
target_link_libraries(normbake_python PRIVATE normbake::pipeline pybind11::headers fmt::fmt TBB::tbb)
add_dependencies(normbake_python ${plugins})

file(MAKE_DIRECTORY "${package}")
foreach(script IN LISTS scripts)
  cmake_path(GET script FILENAME name)
  file(CREATE_LINK "${script}" "${package}/${name}" SYMBOLIC)
endforeach()

if(SKBUILD)
  set(destination .)  # pyproject.toml makes the package's folder the prefix
else()
  # Python looks in lib/python3.N/site-packages of its prefix. Debian's has dist-packages, of /usr and of /usr/local.
  cmake_path(GET Python_SITEARCH FILENAME packages)
  set(destination "lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/${packages}/normbake")
endif()
file(RELATIVE_PATH to_lib "${CMAKE_INSTALL_PREFIX}/${destination}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(normbake_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}"
  CXX_VISIBILITY_PRESET hidden INSTALL_RPATH "$ORIGIN/${to_lib}")
install(TARGETS normbake_python LIBRARY DESTINATION "${destination}")
install(FILES ${scripts} DESTINATION "${destination}")
