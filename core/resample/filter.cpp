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
  HWY_ALIGN_MAX std::array<Batch, kWidestBox + 2 * kGroup> weights;
  int count;
};

/// At a share t of the way between two samples, the one before them weighs -t (1 - t) (a - b t).
struct Lobe {
  double a;
  double b;
};

/// By `Curve`.
constexpr std::array kLobes{Lobe{0, 0}, Lobe{1.0 / 3, 1.0 / 6}, Lobe{0.5, 0.5}, Lobe{1.0 / 3, 1.0 / 6}};

/// `Curve::even` adds so much of the samples' fourth difference: on a sample, and halfway between two. The second makes
/// it the polynomial through six samples there, and the first dulls noise to match.
constexpr double kEvenOnSample = -0.0225;
constexpr double kEvenBetween = 3.0 / 128;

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

/// At a share `t` of the way through a sample, how much the running sum holds of it and of the two on either side.
struct Shares {
  static constexpr int kCount = 5;
  static constexpr int kMostLanes = kRowSlack / 8;

  HWY_INLINE Shares(Curve curve, Vector t) {
    const Lobe lobe = kLobes[static_cast<size_t>(curve)];
    const auto bulge = hn::Mul(t, hn::Sub(t, all(1)));
    const auto tilt = hn::Mul(all(lobe.b), t);
    const auto outer = hn::Mul(bulge, hn::Sub(all(lobe.a), tilt));
    const auto after = hn::Mul(bulge, hn::Add(all(lobe.a - lobe.b), tilt));
    set(0, all(1));
    set(1, hn::Sub(all(1), outer));
    set(2, hn::Sub(hn::Add(t, outer), after));
    set(3, after);
    set(4, all(0));
    if (curve != Curve::even) return;
    // The bulge is -1/4 halfway. Its cube keeps the noise level to 3% at every share.
    const auto cube = hn::Mul(bulge, hn::Mul(bulge, bulge));
    const auto amount = hn::Sub(all(kEvenOnSample), hn::Mul(cube, all(64 * (kEvenBetween - kEvenOnSample))));
    const auto late = hn::Mul(amount, t);
    const auto early = hn::Sub(amount, late);
    set(0, hn::Sub(all(1), early));
    set(1, hn::Add(of(1), hn::Sub(hn::Mul(all(3), early), late)));
    set(2, hn::Add(of(2), hn::Mul(all(3), hn::Sub(late, early))));
    set(3, hn::Add(of(3), hn::Sub(early, hn::Mul(all(3), late))));
    set(4, late);
  }

  /// Of any sample, counted from the first of the five.
  [[nodiscard]] HWY_INLINE Vector of(int place) const {
    if (place < 0 || place >= kCount) return all(place < 0 ? 1 : 0);
    return hn::Load(Doubles(), values[place].data());
  }
  [[nodiscard]] HWY_INLINE Vector of(Vector places) const {
    auto share = hn::IfThenElseZero(hn::Lt(places, all(0)), all(1));
    for (int k = 0; k < kCount; ++k) share = hn::IfThenElse(hn::Eq(places, all(k)), of(k), share);
    return share;
  }
  HWY_INLINE void set(int place, Vector share) { hn::Store(share, Doubles(), values[place].data()); }

  HWY_ALIGN_MAX std::array<std::array<double, kMostLanes>, kCount> values;  // vectors cannot be members
};

/// `kLead` is the filter's.
template <int kLead>
HWY_INLINE void weigh_unit_boxes(const AxisPath& path, Vector s, int i, Taps& taps) {
  const Doubles d;
  const auto start = hn::Sub(evaluate(path.centre, s), all(0.5));
  const auto sample = hn::Floor(start);
  const Shares shares(path.filter.curve, hn::Sub(start, sample));
  hn::Store(hn::Sub(sample, all(kLead)), d, &taps.first[i]);
  // The box ends as far into the next sample. Columns come in whole groups, so the taps do.
  HWY_UNROLL(8)
  for (int k = 0; k < kLead * kGroup; ++k)
    hn::Store(hn::Sub(shares.of(k + 1 - kLead), shares.of(k + 2 - kLead)), d, &taps.weights[k][i]);
}

HWY_INLINE void weigh_wide_boxes(const AxisPath& path, Vector s, int i, Taps& taps) {
  const Doubles d;
  const auto ratio = evaluate(path.ratio, s);
  const auto eased = hn::Min(ratio, hn::Sub(hn::Add(ratio, ratio), all(kFullBoxRatio)));
  const auto side = hn::Min(hn::Max(eased, all(1)), all(path.filter.widest));
  const auto start = hn::Sub(evaluate(path.centre, s), hn::Mul(side, all(0.5)));
  const auto sample = hn::Floor(start);
  const auto end = hn::Add(hn::Sub(start, sample), side);
  const auto samples_on = hn::Floor(end);
  const Shares at_start(path.filter.curve, hn::Sub(start, sample));
  const Shares at_end(path.filter.curve, hn::Sub(end, samples_on));
  const auto scale = hn::Div(all(1), side);
  const int lead = path.filter.lead();
  hn::Store(hn::Sub(sample, all(lead)), d, &taps.first[i]);
  for (int k = 0; k < taps.count; ++k) {
    const int place = k + 2 - lead;
    const auto held = hn::Sub(at_end.of(hn::Sub(all(place), samples_on)), at_start.of(place));
    hn::Store(hn::Mul(held, scale), d, &taps.weights[k][i]);
  }
}

/// For pixels [first, first + count) of the row.
void weigh(const AxisPath& given, int first, int count, double step, Taps& taps) {
  const Doubles d;
  const AxisPath path = given;
  for (int i = 0; i < count; i += lanes(d)) {
    const auto s = hn::Mul(hn::Add(hn::Iota(d, 0), all(first + i)), all(step));
    if (path.filter.widest > 1) {
      weigh_wide_boxes(path, s, i, taps);
    } else if (path.filter.curve == Curve::even) {
      weigh_unit_boxes<2>(path, s, i, taps);
    } else {
      weigh_unit_boxes<1>(path, s, i, taps);
    }
  }
}

/// Sums a group of neighbouring columns for each pixel. `kRows` is `down.count`, or 0 for any count.
template <int kRows>
void sum_columns(const double* HWY_RESTRICT samples, ptrdiff_t stride, const int32_t* HWY_RESTRICT corners,
                 const Taps& down, int count, double* HWY_RESTRICT sums) {
  const hn::CappedTag<double, kGroup> d;
  const int rows = kRows > 0 ? kRows : down.count;
  for (int i = 0; i < count; ++i) {
    for (int column = 0; column < kGroup; column += lanes(d)) {
      const double* top = samples + corners[i] + column;
      auto sum = hn::Mul(hn::LoadU(d, top), hn::Set(d, down.weights[0][i]));
      HWY_UNROLL(8)
      for (int k = 1; k < rows; ++k)
        sum = hn::Add(sum, hn::Mul(hn::LoadU(d, top + k * stride), hn::Set(d, down.weights[k][i])));
      hn::Store(sum, d, sums + ptrdiff_t{i} * kGroup + column);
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
    hn::LoadInterleaved4(d, sums + ptrdiff_t{i} * kGroup, first, second, third, fourth);
    const auto weight = [&](int k) HWY_ATTR { return hn::Load(d, &across.weights[tap + k][i]); };
    const auto group = hn::Add(dot(first, weight(0), second, weight(1)), dot(third, weight(2), fourth, weight(3)));
    hn::Store(hn::Add(tap == 0 ? all(0) : hn::Load(d, &totals[i]), group), d, &totals[i]);
  }
}

void filter_pixels(const SampleWindow& window, const RowPath& path, std::span<double> out) {
  const Doubles d;
  const hn::Rebind<int32_t, Doubles> indices;
  const int stride = window.area.width;
  Taps across;
  Taps down;
  across.count = divide_up(path.x.filter.taps(), kGroup) * kGroup;  // the added taps weigh 0
  down.count = path.y.filter.taps();
  HWY_ALIGN_MAX std::array<int32_t, kBatch> corners;
  HWY_ALIGN_MAX std::array<double, size_t{kBatch} * kGroup> sums{};
  HWY_ALIGN_MAX Batch totals;
  for (int done = 0; done < std::ssize(out); done += kBatch) {
    const int count = std::min(kBatch, static_cast<int>(out.size()) - done);
    weigh(path.x, path.first + done, count, path.step, across);
    weigh(path.y, path.first + done, count, path.step, down);
    for (int i = 0; i < count; i += lanes(d)) {
      const auto column = hn::Sub(hn::Load(d, &across.first[i]), all(window.area.x));
      const auto row = hn::Sub(hn::Load(d, &down.first[i]), all(window.area.y));
      hn::Store(hn::DemoteTo(indices, hn::Add(hn::Mul(row, all(stride)), column)), indices, &corners[i]);
    }
    for (int tap = 0; tap < across.count; tap += kGroup) {
      const auto sum = down.count == 4 ? sum_columns<4> : down.count == 6 ? sum_columns<6> : sum_columns<0>;
      sum(window.samples + tap, stride, corners.data(), down, count, sums.data());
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

void filter_row(const SampleWindow& window, const RowPath& path, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(filter_pixels)(window, path, out);
}

}  // namespace normbake
#endif
