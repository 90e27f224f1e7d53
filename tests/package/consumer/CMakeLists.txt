# A project that uses normbake. docs/library.md shows its programs.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(NORMBAKE_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(normbake GIT_REPOSITORY "${NORMBAKE_REPOSITORY}" GIT_TAG "${NORMBAKE_COMMIT}")
  FetchContent_MakeAvailable(normbake)
else()
  find_package(normbake 1.0 REQUIRED)
endif()

add_executable(from_memory from_memory.cpp)
target_link_libraries(from_memory PRIVATE normbake::core)
add_executable(run_a_job run_a_job.cpp)
target_link_libraries(run_a_job PRIVATE normbake::pipeline)
add_executable(typed_job typed_job.cpp)
target_link_libraries(typed_job PRIVATE normbake::pipeline)
