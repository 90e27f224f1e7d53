#include "core/horizons/sweep.h"

#include <algorithm>

#include "core/horizons/phased_rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/horizons/sweep.cpp"
#include <hwy/foreach_target.h>

#include "core/horizons/points-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

/// Nodes that are searched in all directions while their heights are in cache.
constexpr int kNodesTogether = 64;
using NodeValues = std::array<float, kNodesTogether>;

/// A slope's lowest bits give way to the number of its crossing, so that one maximum finds both. A ray has at
/// most 6 `kMostRays` crossings.
constexpr int kCrossingMask = 127;

HWY_INLINE auto is_void(FloatVector height) { return hn::Lt(height, hn::Set(Floats(), -2 * kHighest)); }

void mean_heights(std::span<const WeightedLine> lines, int count, const Viewpoints& out) {
  const Floats f;
  float all = 0;
  for (const WeightedLine& line : lines) all += line.weight;
  for (int i = 0; i < count; i += lanes(f)) {
    auto sum = hn::Zero(f);
    auto weights = hn::Zero(f);
    for (const WeightedLine& line : lines) {
      const auto height = hn::LoadU(f, line.heights + i);
      const auto weight = hn::IfThenZeroElse(is_void(height), hn::Set(f, line.weight));
      sum = hn::Add(sum, hn::Mul(weight, height));
      weights = hn::Add(weights, weight);
    }
    const auto none = hn::Eq(weights, hn::Zero(f));
    hn::StoreU(hn::IfThenElse(none, hn::Set(f, kVoidHeight), hn::Div(sum, weights)), f, out.heights + i);
    hn::StoreU(hn::Sub(hn::Set(f, all), weights), f, out.voids + i);
  }
}

/// A viewpoint only chooses among points, so any height can stand in for a void one.
HWY_INLINE FloatVector or_else(FloatVector viewpoint, FloatVector other) {
  return hn::IfThenElse(is_void(viewpoint), hn::IfThenZeroElse(is_void(other), other), viewpoint);
}

/// The rays between some nodes and the next ones.
struct Rays {
  std::array<NodeValues, kMostRays> viewpoints;
  std::array<NodeValues, kMostRays> slopes;  ///< the steepest, with its crossing
};

HWY_INLINE void place_viewpoints(const Sweep& sweep, int begin, int count, Rays& rays) {
  const Floats f;
  for (int i = 0; i < count; i += lanes(f)) {
    const auto next = hn::LoadU(f, sweep.next.heights + begin + i);
    const auto here = or_else(hn::LoadU(f, sweep.own.heights + begin + i), next);
    const auto there = or_else(next, here);
    for (int ray = 0; ray < sweep.rays; ++ray)
      hn::StoreU(between(here, there, hn::Set(f, sweep.positions[ray])), f, &rays.viewpoints[ray][i]);
  }
}

/// Two rays at a time, since they have a sample in common, for two vectors of nodes.
HWY_INLINE void follow_pair(const Sweep& sweep, int ray, int begin, int i, Rays& rays) {
  const Floats f;
  const Ints n;
  const int j = i + lanes(f);
  const auto from_ai = hn::LoadU(f, &rays.viewpoints[ray][i]);
  const auto from_aj = hn::LoadU(f, &rays.viewpoints[ray][j]);
  const auto from_bi = hn::LoadU(f, &rays.viewpoints[ray + 1][i]);
  const auto from_bj = hn::LoadU(f, &rays.viewpoints[ray + 1][j]);
  auto slope_ai = hn::Set(f, 2 * kVoidHeight);
  auto slope_aj = slope_ai;
  auto slope_bi = slope_ai;
  auto slope_bj = slope_ai;
  auto number = hn::Zero(n);
  const float* const* samples = sweep.samples + ray;
  for (const Crossing& crossing : sweep.crossings) {
    const auto at = [&](int sample, int node) HWY_ATTR { return hn::LoadU(f, samples[sample] + begin + node); };
    const auto numbered = [&](FloatVector first, FloatVector second, FloatVector from) HWY_ATTR {
      const auto bits = hn::BitCast(n, slope_to(crossing, first, second, from));
      return hn::BitCast(f, hn::OrAnd(number, bits, hn::Set(n, ~kCrossingMask)));
    };
    const auto common_i = at(1, i);
    const auto common_j = at(1, j);
    slope_ai = hn::Max(slope_ai, numbered(at(0, i), common_i, from_ai));
    slope_aj = hn::Max(slope_aj, numbered(at(0, j), common_j, from_aj));
    slope_bi = hn::Max(slope_bi, numbered(common_i, at(2, i), from_bi));
    slope_bj = hn::Max(slope_bj, numbered(common_j, at(2, j), from_bj));
    number = hn::Add(number, hn::Set(n, 1));
    samples += sweep.rays + 1;
  }
  hn::StoreU(slope_ai, f, &rays.slopes[ray][i]);
  hn::StoreU(slope_aj, f, &rays.slopes[ray][j]);
  hn::StoreU(slope_bi, f, &rays.slopes[ray + 1][i]);
  hn::StoreU(slope_bj, f, &rays.slopes[ray + 1][j]);
}

HWY_INLINE void follow_rays(const Sweep& sweep, int begin, int count, Rays& rays) {
  for (int ray = 0; ray < sweep.rays; ray += 2) {
    for (int i = 0; i < count; i += 2 * lanes(Floats())) follow_pair(sweep, ray, begin, i, rays);
  }
}

/// Shares the rays' points between the nodes on their two sides.
///
/// First the points slide along their lines of sight to their mean distance. Else the distant ground that most rays
/// find would outweigh a near peak, more so in each farther tier, which would show as rings. Beside voids they stay
/// where they are, since a viewpoint there may lie off a plane.
HWY_INLINE void share_points(const Sweep& sweep, int begin, int count, const Rays& rays, const HorizonPoints& next) {
  const Floats f;
  const Ints n;
  const float part = 1 / static_cast<float>(sweep.rays);
  const auto nearest = hn::Set(f, sweep.crossings[0].distance);
  const auto step = hn::Set(f, sweep.crossings[1].distance - sweep.crossings[0].distance);
  const auto mask = hn::Set(n, kCrossingMask);
  for (int i = 0; i < count; i += lanes(f)) {
    const auto bits_of = [&](int ray) HWY_ATTR { return hn::BitCast(n, hn::LoadU(f, &rays.slopes[ray][i])); };
    auto numbers = hn::Zero(n);
    for (int ray = 0; ray < sweep.rays; ++ray) numbers = hn::Add(numbers, hn::And(bits_of(ray), mask));
    const auto mean_number = hn::Mul(hn::ConvertTo(f, numbers), hn::Set(f, part));
    const auto voids = hn::Add(hn::LoadU(f, sweep.own.voids + begin + i), hn::LoadU(f, sweep.next.voids + begin + i));
    const auto slides = hn::Eq(voids, hn::Zero(f));
    auto heights = hn::Zero(f);
    auto distances = hn::Zero(f);
    auto next_heights = hn::Zero(f);
    auto next_distances = hn::Zero(f);
    for (int ray = 0; ray < sweep.rays; ++ray) {
      const auto number = hn::IfThenElse(slides, mean_number, hn::ConvertTo(f, hn::And(bits_of(ray), mask)));
      const auto distance = hn::Add(nearest, hn::Mul(step, number));
      const auto slope = hn::BitCast(f, hn::AndNot(mask, bits_of(ray)));
      const auto height = hn::Add(hn::LoadU(f, &rays.viewpoints[ray][i]), hn::Mul(slope, distance));
      const auto own_weight = hn::Set(f, (1 - sweep.positions[ray]) * part);
      const auto next_weight = hn::Set(f, sweep.positions[ray] * part);
      heights = hn::Add(heights, hn::Mul(own_weight, height));
      distances = hn::Add(distances, hn::Mul(own_weight, distance));
      next_heights = hn::Add(next_heights, hn::Mul(next_weight, height));
      next_distances = hn::Add(next_distances, hn::Mul(next_weight, distance));
    }
    hn::StoreU(heights, f, sweep.out.heights + begin + i);
    hn::StoreU(distances, f, sweep.out.distances + begin + i);
    hn::StoreU(next_heights, f, next.heights + i);
    hn::StoreU(next_distances, f, next.distances + i);
  }
}

/// Adds what the rays before the nodes found, and keeps what `next` holds for the following nodes or row.
HWY_INLINE void add_carried(bool upright, const float* next, int count, float* carried, float* out) {
  const Floats f;
  if (upright) {
    for (int i = 0; i < count; i += lanes(f)) hn::StoreU(hn::LoadU(f, next + i), f, carried + i + 1);
  }
  for (int i = 0; i < count; i += lanes(f)) {
    hn::StoreU(hn::Add(hn::LoadU(f, out + i), hn::LoadU(f, carried + i)), f, out + i);
    if (!upright) hn::StoreU(hn::LoadU(f, next + i), f, carried + i);
  }
}

HWY_INLINE void refine(const float* nearer, const float* other, int begin, int count, float* out) {
  for (int i = 0; i < count; i += 2 * lanes(Floats())) {
    FloatVector left;
    FloatVector right;
    interpolate(nearer, other, (begin + i) / 2, left, right);
    hn::StoreInterleaved2(left, right, Floats(), out + i);
  }
}

/// Takes the farther tiers' point where it is the steeper one. `far` has room for `kNodesTogether`.
HWY_INLINE void take_steeper(const Sweep& sweep, int begin, int count, const HorizonPoints& far) {
  const Floats f;
  refine(sweep.farther->nearer.heights, sweep.farther->other.heights, begin, count, far.heights);
  refine(sweep.farther->nearer.distances, sweep.farther->other.distances, begin, count, far.distances);
  for (int i = 0; i < count; i += lanes(f)) {
    const auto viewpoint = or_else(hn::LoadU(f, sweep.own.heights + begin + i), hn::Zero(f));
    const auto height = hn::LoadU(f, sweep.out.heights + begin + i);
    const auto distance = hn::LoadU(f, sweep.out.distances + begin + i);
    const auto far_height = hn::LoadU(f, far.heights + i);
    const auto far_distance = hn::LoadU(f, far.distances + i);
    const auto steeper =
        hn::Ge(hn::Mul(hn::Sub(far_height, viewpoint), distance), hn::Mul(hn::Sub(height, viewpoint), far_distance));
    hn::StoreU(hn::IfThenElse(steeper, far_height, height), f, sweep.out.heights + begin + i);
    hn::StoreU(hn::IfThenElse(steeper, far_distance, distance), f, sweep.out.distances + begin + i);
  }
}

/// Asks for what `sweep` needs for the nodes from `begin` on, and for its share of the window's `runs`.
HWY_INLINE void prefetch_for(const Sweep& sweep, int begin) {
  for (const float* run : sweep.runs) prefetch(run + begin, kNodesTogether);
  prefetch(sweep.out, begin, kNodesTogether);
  prefetch(sweep.carried, begin, kNodesTogether);
  if (sweep.farther == nullptr) return;
  prefetch(sweep.farther->nearer, begin / 2, kNodesTogether / 2);
  prefetch(sweep.farther->other, begin / 2, kNodesTogether / 2);
}

void sweep_blocks(const std::array<Sweep, kDirections>& sweeps, int width) {
  HWY_ALIGN NodeValues heights{};
  HWY_ALIGN NodeValues distances{};
  HWY_ALIGN Rays rays{};
  for (int begin = 0; begin < width; begin += kNodesTogether) {
    const int count = std::min(kNodesTogether, width - begin);
    for (const Sweep& sweep : sweeps) {
      if (begin + kNodesTogether < width) prefetch_for(sweep, begin + kNodesTogether);
      const HorizonPoints out{sweep.out.heights + begin, sweep.out.distances + begin};
      place_viewpoints(sweep, begin, count, rays);
      follow_rays(sweep, begin, count, rays);
      share_points(sweep, begin, count, rays, {heights.data(), distances.data()});
      add_carried(sweep.upright, heights.data(), count, sweep.carried.heights + begin, out.heights);
      add_carried(sweep.upright, distances.data(), count, sweep.carried.distances + begin, out.distances);
      if (sweep.farther != nullptr) take_steeper(sweep, begin, count, {heights.data(), distances.data()});
    }
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(mean_heights);
HWY_EXPORT(sweep_blocks);

void find_viewpoints(std::span<const WeightedLine> lines, int count, const Viewpoints& out) {
  HWY_DYNAMIC_DISPATCH(mean_heights)(lines, count, out);
}

void sweep_row(const std::array<Sweep, kDirections>& sweeps, int width) {
  HWY_DYNAMIC_DISPATCH(sweep_blocks)(sweeps, width);
}

}  // namespace normbake
#endif
