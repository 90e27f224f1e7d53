// How horizon points pass to a grid twice as fine. Like every per-target header, it is included once for each target.
#if defined(NORMBAKE_CORE_HORIZONS_POINTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NORMBAKE_CORE_HORIZONS_POINTS_INL_H
#undef NORMBAKE_CORE_HORIZONS_POINTS_INL_H
#else
#define NORMBAKE_CORE_HORIZONS_POINTS_INL_H
#endif

#include <hwy/cache_control.h>

#include "core/horizons/sweep.h"
#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {

HWY_INLINE FloatVector between(FloatVector first, FloatVector second, FloatVector fraction) {
  return hn::Add(first, hn::Mul(hn::Sub(second, first), fraction));
}

HWY_INLINE FloatVector slope_to(const SlopeTap& tap, FloatVector heights, FloatVector from) {
  return hn::Mul(hn::Sub(from, heights), hn::Set(Floats(), tap.weight));
}

HWY_INLINE FloatVector slope_to(const Crossing& crossing, FloatVector first, FloatVector second, FloatVector from) {
  return hn::Add(slope_to(crossing.first, first, from), slope_to(crossing.second, second, from));
}

/// The two finer nodes between each node from `i` on and the next. All lie a quarter of the way from one node to
/// another, so all are smoothed alike. Finer nodes that lay on the coarser ones would be sharper, and show the grid.
HWY_INLINE void interpolate(const float* nearer, const float* other, int i, FloatVector& left, FloatVector& right) {
  const Floats f;
  const auto quarter = hn::Set(f, 0.25F);
  const auto before = between(hn::LoadU(f, nearer + i), hn::LoadU(f, other + i), quarter);
  const auto after = between(hn::LoadU(f, nearer + i + 1), hn::LoadU(f, other + i + 1), quarter);
  const auto inwards = hn::Mul(hn::Sub(after, before), quarter);
  left = hn::Add(before, inwards);
  right = hn::Sub(after, inwards);
}

/// Asks for `count` values, which lie in more rows than a processor follows by itself.
HWY_INLINE void prefetch(const float* values, int count) {
  constexpr int kCacheLine = 64 / sizeof(float);
  for (int i = 0; i < count; i += kCacheLine) hwy::Prefetch(values + i);
}

HWY_INLINE void prefetch(const HorizonPoints& points, int first, int count) {
  prefetch(points.heights + first, count);
  prefetch(points.distances + first, count);
}

}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
