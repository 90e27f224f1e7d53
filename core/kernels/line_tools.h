#pragma once

#include <cstddef>

namespace normbake {

/// Values in lines that lie `stride` apart.
template <class T>
struct Strided {
  T* first;
  ptrdiff_t stride;
};

/// Turns `lines` lines of `length` values into `length` lines of `lines` values. Either may be rounded up to a multiple
/// of 4.
void transpose(Strided<const float> in, int lines, int length, Strided<float> out);
void transpose(Strided<const double> in, int lines, int length, Strided<double> out);

/// sums += share * slopes / weights. Null `weights` are all 1, and a slope without weight is 0.
void add_weighted(const float* slopes, const float* weights, float share, int count, float* sums);
void add_weighted(const double* slopes, const double* weights, double share, int count, double* sums);

/// Whether any of `kRowSlack` heights is not nodata.
[[nodiscard]] bool any_height(const double* heights);

}  // namespace normbake
