find_package(hwy 1.0 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
normbake_library(core ${sources})
normbake_check_room(normbake_core "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(normbake_core PRIVATE hwy::hwy)
# Without contraction every SIMD target rounds alike. The other two let plain loops vectorise and change no result.
target_compile_options(normbake_core PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)
