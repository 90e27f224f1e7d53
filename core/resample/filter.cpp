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

/// Its values for pixels [first, first + count) of a row. In a loop of their own, many are under way at once.
void evaluate(const Cubic& given, int first, int count, double step, Batch& values) {
  const Doubles d;
  const Cubic cubic = given;
  auto pixels = hn::Iota(d, first);
  for (int i = 0; i < count; i += lanes(d)) {
    const auto s = hn::Mul(pixels, all(step));
    const auto upper = hn::Add(all(cubic.c[2]), hn::Mul(s, all(cubic.c[3])));
    hn::Store(hn::Add(all(cubic.c[0]), hn::Mul(s, hn::Add(all(cubic.c[1]), hn::Mul(s, upper)))), d, &values[i]);
    pixels = hn::Add(pixels, all(lanes(d)));
  }
}

template <Curve kCurve>
void weigh_unit_boxes(const Batch& centres, int count, Taps& taps) {
  const Doubles d;
  constexpr int kLead = AxisFilter{kCurve}.lead();
  for (int i = 0; i < count; i += lanes(d)) {
    const auto start = hn::Sub(hn::Load(d, &centres[i]), all(0.5));
    const auto sample = hn::Floor(start);
    const Shares shares(kCurve, hn::Sub(start, sample));
    hn::Store(hn::Sub(sample, all(kLead)), d, &taps.first[i]);
    // The box ends as far into the next sample. Columns come in whole groups, so the taps do.
    HWY_UNROLL(8)
    for (int k = 0; k < kLead * kGroup; ++k)
      hn::Store(hn::Sub(shares.of(k + 1 - kLead), shares.of(k + 2 - kLead)), d, &taps.weights[k][i]);
  }
}

void weigh_wide_boxes(const Batch& centres, const Batch& ratios, AxisFilter filter, int count, Taps& taps) {
  const Doubles d;
  const int lead = filter.lead();
  for (int i = 0; i < count; i += lanes(d)) {
    const auto ratio = hn::Load(d, &ratios[i]);
    const auto eased = hn::Min(ratio, hn::Sub(hn::Add(ratio, ratio), all(kFullBoxRatio)));
    const auto side = hn::Min(hn::Max(eased, all(1)), all(filter.widest));
    const auto start = hn::Sub(hn::Load(d, &centres[i]), hn::Mul(side, all(0.5)));
    const auto sample = hn::Floor(start);
    const auto end = hn::Add(hn::Sub(start, sample), side);
    const auto samples_on = hn::Floor(end);
    const Shares at_start(filter.curve, hn::Sub(start, sample));
    const Shares at_end(filter.curve, hn::Sub(end, samples_on));
    const auto scale = hn::Div(all(1), side);
    hn::Store(hn::Sub(sample, all(lead)), d, &taps.first[i]);
    for (int k = 0; k < taps.count; ++k) {
      const int place = k + 2 - lead;
      const auto held = hn::Sub(at_end.of(hn::Sub(all(place), samples_on)), at_start.of(place));
      hn::Store(hn::Mul(held, scale), d, &taps.weights[k][i]);
    }
  }
}

/// For pixels [first, first + count) of the row.
void weigh(const AxisPath& path, int first, int count, double step, Taps& taps) {
  HWY_ALIGN_MAX Batch centres;
  evaluate(path.centre, first, count, step, centres);
  if (path.filter.widest > 1) {
    HWY_ALIGN_MAX Batch ratios;
    evaluate(path.ratio, first, count, step, ratios);
    return weigh_wide_boxes(centres, ratios, path.filter, count, taps);
  }
  constexpr std::array kByCurve{weigh_unit_boxes<Curve::linear>, weigh_unit_boxes<Curve::lagrange>,
                                weigh_unit_boxes<Curve::catmull_rom>, weigh_unit_boxes<Curve::even>};
  kByCurve[static_cast<size_t>(path.filter.curve)](centres, count, taps);
}

/// For one group of columns: each pixel's four sums.
using GroupSums = std::array<double, size_t{kBatch} * kGroup>;

/// Sums the columns of `kGroups` neighbouring groups for each pixel. `kRows` is `down.count`, or 0 for any count.
template <int kGroups, int kRows>
void sum_columns(const double* HWY_RESTRICT samples, ptrdiff_t stride, const int32_t* HWY_RESTRICT corners,
                 const Taps& down, int count, GroupSums* HWY_RESTRICT sums) {
  constexpr int kColumns = kGroups * kGroup;
  const hn::CappedTag<double, kColumns> d;
  const int rows = kRows > 0 ? kRows : down.count;
  for (ptrdiff_t i = 0; i < count; ++i) {
    HWY_ALIGN_MAX std::array<double, kColumns> columns;
    for (int column = 0; column < kColumns; column += lanes(d)) {
      const double* top = samples + corners[i] + column;
      auto sum = hn::Mul(hn::LoadU(d, top), hn::Set(d, down.weights[0][i]));
      HWY_UNROLL(8)
      for (int k = 1; k < rows; ++k)
        sum = hn::Add(sum, hn::Mul(hn::LoadU(d, top + k * stride), hn::Set(d, down.weights[k][i])));
      hn::Store(sum, d, &columns[column]);
    }
    const hn::CappedTag<double, kGroup> g;
    for (int column = 0; column < kColumns; column += lanes(g))
      hn::Store(hn::Load(g, &columns[column]), g, &sums[column / kGroup][i * kGroup + column % kGroup]);
  }
}

template <int kGroups>
auto column_summer(int rows) {
  if (rows == 4) return sum_columns<kGroups, 4>;
  return rows == 6 ? sum_columns<kGroups, 6> : sum_columns<kGroups, 0>;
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
  HWY_ALIGN_MAX std::array<GroupSums, 2> sums{};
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
    for (int tap = 0; tap < across.count; tap += 2 * kGroup) {
      const bool is_pair = tap + kGroup < across.count;
      const auto sum = is_pair ? column_summer<2>(down.count) : column_summer<1>(down.count);
      sum(window.samples + tap, stride, corners.data(), down, count, sums.data());
      add_group(sums[0].data(), across, tap, count, totals);
      if (is_pair) add_group(sums[1].data(), across, tap + kGroup, count, totals);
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
