// Plain loops, compiled once for each SIMD target. They have no branches, so that the compiler vectorises them.
#include "core/measure/value_rows.h"

#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/measure/value_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

int64_t voids_in_row(std::span<const double> values) {
  int64_t count = 0;
  for (const double value : values) count += std::isnan(value) ? 1 : 0;
  return count;
}

void differences_of_rows(std::span<const double> a, const double* b, double period, float* HWY_RESTRICT differences) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const double circle = period > 0 ? period : kInfinity;
  for (size_t i = 0; i < a.size(); ++i) {
    const double direct = std::abs(a[i] - b[i]);
    const double other_way = std::abs(circle - direct);
    const double shorter = other_way < direct ? other_way : direct;
    const double finite = shorter > kLargest ? kLargest : shorter;
    differences[i] = static_cast<float>(std::isnan(a[i]) == std::isnan(b[i]) ? finite : kInfinity);
  }
}

void sum_into_columns(std::span<const double> values, double* HWY_RESTRICT sums, double* HWY_RESTRICT counts) {
  for (size_t i = 0; i < values.size(); ++i) {
    const bool is_void = std::isnan(values[i]);
    sums[i] += is_void ? 0 : values[i];
    counts[i] += is_void ? 0 : 1;
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(voids_in_row);
HWY_EXPORT(differences_of_rows);
HWY_EXPORT(sum_into_columns);

int64_t count_voids(std::span<const double> values) { return HWY_DYNAMIC_DISPATCH(voids_in_row)(values); }

void find_differences(std::span<const double> a, std::span<const double> b, double period,
                      std::span<float> differences) {
  HWY_DYNAMIC_DISPATCH(differences_of_rows)(a, b.data(), period, differences.data());
}

void add_to_columns(std::span<const double> values, std::span<double> sums, std::span<double> counts) {
  HWY_DYNAMIC_DISPATCH(sum_into_columns)(values, sums.data(), counts.data());
}

}  // namespace normbake
#endif
