find_package(GTest REQUIRED)
include(GoogleTest)

set(NORMBAKE_TEST_DATA "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH
  "Public sample files; the tests that use them are skipped where they are absent")

function(normbake_tests target)
  add_executable(${target} ${ARGN})
  normbake_target(${target})
  target_link_libraries(${target} PRIVATE normbake_oracle GTest::gtest_main)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
endfunction()

add_library(normbake_oracle STATIC support/oracle.cpp)
normbake_target(normbake_oracle)
target_link_libraries(normbake_oracle PUBLIC normbake::core)

normbake_tests(core_tests
  core/bc5_test.cpp
  core/centroid_test.cpp
  core/mip_chain_test.cpp
  core/planar_test.cpp
  core/row_packer_test.cpp
  core/simd_test.cpp
  core/sphere_test.cpp
  core/spherical_test.cpp)

if(NOT NORMBAKE_PIPELINE)
  return()
endif()

normbake_tests(pipeline_tests
  pipeline/axes_test.cpp
  pipeline/digest_test.cpp
  pipeline/false_alarm_test.cpp
  pipeline/damage_test.cpp
  pipeline/fault_test.cpp
  pipeline/gpu_texture_test.cpp
  pipeline/inspect_test.cpp
  pipeline/job_errors_test.cpp
  pipeline/job_file_test.cpp
  pipeline/letter_case_test.cpp
  pipeline/library_test.cpp
  pipeline/limits_test.cpp
  pipeline/nightly_test.cpp
  pipeline/picture_format_test.cpp
  pipeline/read_test.cpp
  pipeline/staleness_test.cpp
  pipeline/survey_test.cpp
  pipeline/side_file_test.cpp
  pipeline/terrain_test.cpp
  pipeline/tile_set_test.cpp
  pipeline/users_files_test.cpp
  pipeline/vrt_test.cpp
  pipeline/write_test.cpp
  support/workspace.cpp
  tools/command_test.cpp
  tools/process_test.cpp
  tools/slurm_test.cpp
  tools/statistics_test.cpp)
target_link_libraries(pipeline_tests PRIVATE normbake::pipeline normbake_sample_images fmt::fmt GTest::gmock)
target_link_libraries(pipeline_tests PRIVATE PkgConfig::CODECS PkgConfig::LIBTIFF ZLIB::ZLIB)
set_source_files_properties(support/workspace.cpp PROPERTIES COMPILE_DEFINITIONS
  "NORMBAKE_PROGRAMS=\"${PROJECT_BINARY_DIR}\";NORMBAKE_PROJECT=\"${PROJECT_SOURCE_DIR}\";NORMBAKE_TEST_DATA=\"${NORMBAKE_TEST_DATA}\"")
# These tests spend their time in the command; optimising them would only slow the build.
target_compile_options(pipeline_tests PRIVATE -O0)
add_dependencies(pipeline_tests normbake normbake-samples)

# The structures that threads and processes share. `tools/make races` runs these under ThreadSanitizer, which cannot
# see into oneTBB, so they start their threads with std::jthread.
normbake_tests(sharing_tests
  pipeline/block_cache_test.cpp
  pipeline/fills_test.cpp
  pipeline/journal_test.cpp
  pipeline/shared_state_test.cpp)
target_link_libraries(sharing_tests PRIVATE normbake::pipeline fmt::fmt GTest::gmock)

# Not built with the sanitizers, whose run-time library it precedes.
add_library(network_mock MODULE support/network_mock.cpp)
target_compile_features(network_mock PRIVATE cxx_std_20)
add_dependencies(sharing_tests network_mock)
foreach(system nfs smb)
  add_test(NAME Journals.On.${system} COMMAND sharing_tests --gtest_filter=Journals.*)
  set_property(TEST Journals.On.${system} PROPERTY ENVIRONMENT
    MOCK_FILE_SYSTEM=${system} LD_PRELOAD=$<TARGET_FILE:network_mock> ASAN_OPTIONS=verify_asan_link_order=0)
endforeach()

# The programs that docs/library.md shows.
foreach(example from_memory run_a_job)
  add_executable(${example} package/consumer/${example}.cpp)
  normbake_target(${example})
  target_link_libraries(${example} PRIVATE normbake::pipeline)
  add_dependencies(pipeline_tests ${example})
endforeach()

if(NORMBAKE_FUZZERS)
  add_executable(normbake-fuzz fuzz/fuzz.cpp)
  normbake_target(normbake-fuzz)
  target_link_libraries(normbake-fuzz PRIVATE normbake::pipeline PkgConfig::CODECS)
  target_link_options(normbake-fuzz PRIVATE -fsanitize=fuzzer)
endif()
