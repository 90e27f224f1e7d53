#include "core/resample/filter.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/resample/filter.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

#ifndef NORMBAKE_FILTER_TYPES
#define NORMBAKE_FILTER_TYPES
namespace normbake {
namespace {

/// Pixels that are worked on together. Their weights stay in the first cache.
constexpr int kBatch = 64;
/// Columns that one load brings.
constexpr int kGroup = 4;
/// A box grows twice as fast as the ratio until it has caught up with it, here.
constexpr double kFullBoxRatio = 1.1;

using Batch = std::array<double, kBatch>;

/// The taps of a batch along one axis.
struct Taps {
  HWY_ALIGN_MAX Batch first;
  HWY_ALIGN_MAX std::array<Batch, kWidestBox + kGroup> weights;
  int count;
};

/// At a share t of the way between two samples, the one before them weighs -t (1 - t) (a - b t).
struct Lobe {
  double a;
  double b;
};

/// By `Curve`.
constexpr std::array kLobes{Lobe{0, 0}, Lobe{1.0 / 3, 1.0 / 6}, Lobe{0.5, 0.5}};

}  // namespace
}  // namespace normbake
#endif

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

using Vector = hn::Vec<Doubles>;

HWY_INLINE Vector all(double value) { return hn::Set(Doubles(), value); }

HWY_INLINE Vector evaluate(const Cubic& cubic, Vector s) {
  const auto upper = hn::Add(all(cubic.c[2]), hn::Mul(s, all(cubic.c[3])));
  return hn::Add(all(cubic.c[0]), hn::Mul(s, hn::Add(all(cubic.c[1]), hn::Mul(s, upper))));
}

/// How much of three samples the running sum holds, at a share `t` of the way through the middle one.
HWY_INLINE void find_shares(Lobe lobe, Vector t, Vector& before, Vector& middle, Vector& after) {
  const auto bulge = hn::Mul(t, hn::Sub(t, all(1)));
  const auto tilt = hn::Mul(all(lobe.b), t);
  const auto outer = hn::Mul(bulge, hn::Sub(all(lobe.a), tilt));
  after = hn::Mul(bulge, hn::Add(all(lobe.a - lobe.b), tilt));
  middle = hn::Sub(hn::Add(t, outer), after);
  before = hn::Sub(all(1), outer);
}

/// The same of any sample, by its distance from the first of those three.
HWY_INLINE Vector share_of(Vector place, Vector before, Vector middle, Vector after) {
  auto share = hn::IfThenElseZero(hn::Eq(place, all(2)), after);
  share = hn::IfThenElse(hn::Eq(place, all(1)), middle, share);
  share = hn::IfThenElse(hn::Eq(place, all(0)), before, share);
  return hn::IfThenElse(hn::Lt(place, all(0)), all(1), share);
}

HWY_INLINE void weigh_unit_boxes(const AxisPath& path, Lobe lobe, Vector s, int i, Taps& taps) {
  const Doubles d;
  const auto start = hn::Sub(evaluate(path.centre, s), all(0.5));
  const auto sample = hn::Floor(start);
  Vector before;
  Vector middle;
  Vector after;
  find_shares(lobe, hn::Sub(start, sample), before, middle, after);
  hn::Store(hn::Sub(sample, all(1)), d, &taps.first[i]);
  hn::Store(hn::Sub(all(1), before), d, &taps.weights[0][i]);
  hn::Store(hn::Sub(before, middle), d, &taps.weights[1][i]);
  hn::Store(hn::Sub(middle, after), d, &taps.weights[2][i]);
  hn::Store(after, d, &taps.weights[3][i]);
}

HWY_INLINE void weigh_wide_boxes(const AxisPath& path, Lobe lobe, Vector s, int i, Taps& taps) {
  const Doubles d;
  const auto ratio = evaluate(path.ratio, s);
  const auto eased = hn::Min(ratio, hn::Sub(hn::Add(ratio, ratio), all(kFullBoxRatio)));
  const auto side = hn::Min(hn::Max(eased, all(1)), all(path.widest));
  const auto start = hn::Sub(evaluate(path.centre, s), hn::Mul(side, all(0.5)));
  const auto sample = hn::Floor(start);
  const auto start_share = hn::Sub(start, sample);
  const auto end = hn::Add(start_share, side);
  const auto samples_on = hn::Floor(end);
  Vector start_before;
  Vector start_middle;
  Vector start_after;
  find_shares(lobe, start_share, start_before, start_middle, start_after);
  Vector end_before;
  Vector end_middle;
  Vector end_after;
  find_shares(lobe, hn::Sub(end, samples_on), end_before, end_middle, end_after);
  const auto scale = hn::Div(all(1), side);
  hn::Store(hn::Sub(sample, all(1)), d, &taps.first[i]);
  for (int k = 0; k < taps.count; ++k) {
    const auto at_end = share_of(hn::Sub(all(k), samples_on), end_before, end_middle, end_after);
    const auto at_start = k == 0 ? start_before : k == 1 ? start_middle : k == 2 ? start_after : all(0);
    hn::Store(hn::Mul(hn::Sub(at_end, at_start), scale), d, &taps.weights[k][i]);
  }
}

/// For pixels [first, first + count) of the row.
void weigh(const AxisPath& given, Lobe lobe, int first, int count, double step, Taps& taps) {
  const Doubles d;
  const AxisPath path = given;
  for (int i = 0; i < count; i += lanes(d)) {
    const auto s = hn::Mul(hn::Add(hn::Iota(d, 0), all(first + i)), all(step));
    if (path.widest == 1) {
      weigh_unit_boxes(path, lobe, s, i, taps);
    } else {
      weigh_wide_boxes(path, lobe, s, i, taps);
    }
  }
}

/// Sums `kColumns` neighbouring columns for each pixel, in groups. `kRows` is `down.count`, or 0 for any count.
template <int kColumns, int kRows>
HWY_INLINE void sum_columns(const double* HWY_RESTRICT samples, ptrdiff_t stride, const int32_t* HWY_RESTRICT corners,
                            const Taps& down, int count, double* HWY_RESTRICT sums) {
  const hn::CappedTag<double, kColumns> d;
  const int rows = kRows > 0 ? kRows : down.count;
  for (int i = 0; i < count; ++i) {
    for (int column = 0; column < kColumns; column += lanes(d)) {
      const double* top = samples + corners[i] + column;
      auto sum = hn::Mul(hn::LoadU(d, top), hn::Set(d, down.weights[0][i]));
      for (int k = 1; k < rows; ++k)
        sum = hn::Add(sum, hn::Mul(hn::LoadU(d, top + k * stride), hn::Set(d, down.weights[k][i])));
      hn::Store(sum, d, sums + i * kColumns + column);
    }
  }
}

/// Adds one group of columns, from tap `tap` on.
HWY_INLINE void add_group(const double* sums, const Taps& across, int tap, int count, Batch& totals) {
  const Doubles d;
  for (int i = 0; i < count; i += lanes(d)) {
    Vector first;
    Vector second;
    Vector third;
    Vector fourth;
    hn::LoadInterleaved4(d, sums + i * kGroup, first, second, third, fourth);
    const auto weight = [&](int k) HWY_ATTR { return hn::Load(d, &across.weights[tap + k][i]); };
    const auto group = hn::Add(dot(first, weight(0), second, weight(1)), dot(third, weight(2), fourth, weight(3)));
    hn::Store(hn::Add(tap == 0 ? all(0) : hn::Load(d, &totals[i]), group), d, &totals[i]);
  }
}

void filter_pixels(const SampleWindow& window, const RowPath& path, Curve curve, std::span<double> out) {
  const Doubles d;
  const hn::Rebind<int32_t, Doubles> indices;
  const Lobe lobe = kLobes[static_cast<size_t>(curve)];
  const int stride = window.area.width;
  Taps across;
  Taps down;
  across.count = divide_up(taps_of(path.x.widest), kGroup) * kGroup;  // the added taps weigh 0
  down.count = taps_of(path.y.widest);
  HWY_ALIGN_MAX std::array<int32_t, kBatch> corners;
  HWY_ALIGN_MAX std::array<double, size_t{kBatch} * kGroup> sums{};
  HWY_ALIGN_MAX Batch totals;
  for (int done = 0; done < std::ssize(out); done += kBatch) {
    const int count = std::min(kBatch, static_cast<int>(out.size()) - done);
    weigh(path.x, lobe, path.first + done, count, path.step, across);
    weigh(path.y, lobe, path.first + done, count, path.step, down);
    for (int i = 0; i < count; i += lanes(d)) {
      const auto column = hn::Sub(hn::Load(d, &across.first[i]), all(window.area.x));
      const auto row = hn::Sub(hn::Load(d, &down.first[i]), all(window.area.y));
      hn::Store(hn::DemoteTo(indices, hn::Add(hn::Mul(row, all(stride)), column)), indices, &corners[i]);
    }
    for (int tap = 0; tap < across.count; tap += kGroup) {
      if (down.count == 4) {
        sum_columns<kGroup, 4>(window.samples + tap, stride, corners.data(), down, count, sums.data());
      } else {
        sum_columns<kGroup, 0>(window.samples + tap, stride, corners.data(), down, count, sums.data());
      }
      add_group(sums.data(), across, tap, count, totals);
    }
    std::copy_n(totals.begin(), count, out.begin() + done);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(filter_pixels);

double box_side(double ratio, double widest) {
  return std::clamp(std::min(ratio, 2 * ratio - kFullBoxRatio), 1.0, widest);
}

int taps_of(double side) { return static_cast<int>(std::ceil(side)) + 3; }

void filter_row(const SampleWindow& window, const RowPath& path, Curve curve, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(filter_pixels)(window, path, curve, out);
}

}  // namespace normbake
#endif
