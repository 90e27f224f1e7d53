cmake_minimum_required(VERSION 3.25)
project(normbake VERSION 1.0.0 DESCRIPTION "Bakes normal maps, fast and in batches" LANGUAGES C CXX)

option(NORMBAKE_PIPELINE "Build the file pipeline and the command, not only the kernels" ON)
option(NORMBAKE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(NORMBAKE_BENCHMARKS "Build the benchmarks and the peers that they time" OFF)
option(NORMBAKE_FUZZERS "Build the libFuzzer targets (needs clang)" OFF)
set(NORMBAKE_SANITIZERS "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/targets.cmake)

add_subdirectory(core)
if(NORMBAKE_PIPELINE)
  include(cmake/pipeline_dependencies.cmake)
  add_subdirectory(pipeline)
  add_subdirectory(tools)
endif()
