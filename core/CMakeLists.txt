find_package(hwy 1.0 REQUIRED)

normbake_library(core
  bc5.cpp
  centroid.cpp
  error.cpp
  kernel.cpp
  mip_chain.cpp
  padded_rows.cpp
  planar.cpp
  predictors.cpp
  row_packer.cpp
  samples.cpp
  simd.cpp
  slope_filter.cpp
  slope_rows.cpp
  sphere.cpp
  spherical.cpp
  vector_format.cpp
  window_sums.cpp)
target_link_libraries(normbake_core PRIVATE hwy::hwy)
# Without contraction every SIMD target rounds alike. The other two let plain loops vectorise and change no result.
target_compile_options(normbake_core PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)
