#include "core/kernels/narrow_rows.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/narrow_rows.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

using NarrowFloats = hn::Rebind<float, Doubles>;

HWY_INLINE hn::Vec<NarrowFloats> scaled_change(const double* from, const double* to, double scale) {
  const Doubles d;
  return hn::DemoteTo(NarrowFloats(), hn::Mul(hn::Sub(hn::LoadU(d, to), hn::LoadU(d, from)), hn::Set(d, scale)));
}

/// Returns false if it met nodata; `out` is then of no use.
bool plain_differences(const double* from, const double* to, double scale, int count, float* HWY_RESTRICT out) {
  const NarrowFloats f;
  auto holes = hn::FirstN(f, 0);
  for (int i = 0; i < count; i += lanes(f)) {
    const auto change = scaled_change(from + i, to + i, scale);
    holes = hn::Or(holes, hn::IsNaN(change));
    hn::StoreU(bounded(f, change), f, out + i);
  }
  return hn::AllFalse(f, holes);
}

void differences_among_holes(const std::array<const double*, 3>& line, bool forward, double scale, int count,
                             float* HWY_RESTRICT out, float* HWY_RESTRICT weights) {
  const NarrowFloats f;
  const auto [before, centre, after] = line;
  for (int i = 0; i < count; i += lanes(f)) {
    auto change = scaled_change(centre + i, after + i, scale);
    change = hn::IfThenElse(hn::IsNaN(change), scaled_change(before + i, centre + i, scale), change);
    if (!forward) {
      const auto central = scaled_change(before + i, after + i, scale / 2);
      change = hn::IfThenElse(hn::IsNaN(central), change, central);
    }
    const auto unknown = hn::IsNaN(change);
    hn::StoreU(bounded(f, hn::IfThenZeroElse(unknown, change)), f, out + i);
    hn::StoreU(hn::IfThenZeroElse(unknown, hn::Set(f, 1)), f, weights + i);
  }
}

void narrow(const double* in, int count, float* HWY_RESTRICT out) {
  const NarrowFloats f;
  for (int i = 0; i < count; i += lanes(f)) hn::StoreU(hn::DemoteTo(f, hn::LoadU(Doubles(), in + i)), f, out + i);
}

/// Whether any of `kRowSlack` values is not nodata.
bool has_data(const float* values) {
  const Floats f;
  auto holes = hn::FirstN(f, kRowSlack);
  for (int i = 0; i < kRowSlack; i += lanes(f)) holes = hn::And(holes, hn::IsNaN(hn::LoadU(f, values + i)));
  return !hn::AllTrue(f, holes);
}

/// out[i] = the sum over k of taps[|k|] * lines[k][i], for i in [begin, end). Four sums hide the adder's latency.
void weighted_sum(const Taps& taps, const float* const* lines, int begin, int end, float* HWY_RESTRICT out) {
  const Floats f;
  const int n = lanes(f);
  const int radius = static_cast<int>(taps.size()) - 1;
  const float* weights = taps.data();
  for (int i0 = begin; i0 < end; i0 += 4 * n) {
    const int i1 = i0 + n;
    const int i2 = i1 + n;
    const int i3 = i2 + n;
    auto tap = hn::Set(f, weights[0]);
    auto sum0 = hn::Mul(tap, hn::LoadU(f, lines[0] + i0));
    auto sum1 = hn::Mul(tap, hn::LoadU(f, lines[0] + i1));
    auto sum2 = hn::Mul(tap, hn::LoadU(f, lines[0] + i2));
    auto sum3 = hn::Mul(tap, hn::LoadU(f, lines[0] + i3));
    for (int k = 1; k <= radius; ++k) {
      tap = hn::Set(f, weights[k]);
      const float* a = lines[-k];
      const float* b = lines[k];
      sum0 = hn::Add(sum0, hn::Mul(tap, hn::Add(hn::LoadU(f, a + i0), hn::LoadU(f, b + i0))));
      sum1 = hn::Add(sum1, hn::Mul(tap, hn::Add(hn::LoadU(f, a + i1), hn::LoadU(f, b + i1))));
      sum2 = hn::Add(sum2, hn::Mul(tap, hn::Add(hn::LoadU(f, a + i2), hn::LoadU(f, b + i2))));
      sum3 = hn::Add(sum3, hn::Mul(tap, hn::Add(hn::LoadU(f, a + i3), hn::LoadU(f, b + i3))));
    }
    hn::StoreU(sum0, f, out + i0);
    hn::StoreU(sum1, f, out + i1);
    hn::StoreU(sum2, f, out + i2);
    hn::StoreU(sum3, f, out + i3);
  }
}

/// Makes up for the weight that nodata took from each sum.
void restore_weight(const float* weights, float full_weight, int count, float* HWY_RESTRICT sums) {
  const Floats f;
  for (int i = 0; i < count; i += lanes(f)) {
    const auto weight = hn::LoadU(f, weights + i);
    const auto restored = hn::Mul(hn::LoadU(f, sums + i), hn::Div(hn::Set(f, full_weight), weight));
    hn::StoreU(hn::IfThenElseZero(hn::Gt(weight, hn::Zero(f)), restored), f, sums + i);
  }
}

void add_share(const float* slopes, float share, bool first, int count, float* HWY_RESTRICT mean) {
  const Floats f;
  for (int i = 0; i < count; i += lanes(f)) {
    const auto part = hn::Mul(hn::Set(f, share), hn::LoadU(f, slopes + i));
    hn::StoreU(first ? part : hn::Add(hn::LoadU(f, mean + i), part), f, mean + i);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(plain_differences);
HWY_EXPORT(differences_among_holes);
HWY_EXPORT(narrow);
HWY_EXPORT(has_data);
HWY_EXPORT(weighted_sum);
HWY_EXPORT(restore_weight);
HWY_EXPORT(add_share);

namespace {

int group_rows(const SlopeFilter& filter) {
  if (filter.radius > 16) return 32;
  if (filter.radius > 2) return 16;
  return 1;
}

int radius_of(const Taps& taps) { return static_cast<int>(taps.size()) - 1; }

/// What `weighted_sum` makes of a constant, to the last bit.
float filter_constant(const Taps& taps, float value) {
  float sum = taps[0] * value;
  for (size_t k = 1; k < taps.size(); ++k) sum += taps[k] * (value + value);
  return sum;
}

}  // namespace

NarrowRows::NarrowRows(const SlopeFilter& filter, RowReader& surface, Size size, const Footprint& footprint,
                       const Rect& area, DifferenceAt difference_at)
    : filter_(filter),
      area_(area),
      margin_(footprint.columns),
      span_(area.width + 2 * filter.radius),
      group_(group_rows(filter)),
      ring_(2 * filter.radius + group_),
      padded_(surface, size, footprint.edges, area.x - margin_, area.width + 2 * margin_),
      difference_at_(std::move(difference_at)),
      heights_(area.width + 2 * margin_ + 2, 3),
      values_(area.width, filter.radius + group_),
      ones_(span_, 1),
      half_filtered_(span_, group_),
      next_height_(area.y - filter.radius - 1),
      next_difference_(area.y - filter.radius),
      group_begin_(area.y),
      group_end_(area.y),
      next_row_(area.y) {
  std::fill_n(ones_[0], span_ + kRowSlack, 1.0F);

  if (filter.levels.size() > 1) level_slopes_ = Rows<float>(area.width, group_);
  for (Direction& direction : directions_) {
    direction.differences = Rows<float>(span_, ring_);
    direction.has_holes.resize(ring_);
    direction.slopes = Rows<float>(area.width, group_);
  }
}

size_t NarrowRows::scratch_bytes(const SlopeFilter& filter, const Footprint& footprint, int width) {
  const int padded = width + 2 * footprint.columns + 2;
  const int group = group_rows(filter);
  const int height_rows = 5;                              // the ring of three, and two in `PaddedRows`
  const int ring_rows = 4 * (2 * filter.radius + group);  // differences and weights, in two directions
  const int value_rows = filter.radius + group;
  const int group_buffers = 5;  // half filtered, a level's slopes and weights, and the slopes in two directions
  const int float_rows = ring_rows + value_rows + group_buffers * group + 1;
  return Rows<double>::bytes(padded, height_rows) + Rows<float>::bytes(padded, float_rows);
}

SlopeRow NarrowRows::next() {
  if (next_row_ == group_end_) {
    group_begin_ = group_end_;
    group_end_ = std::min(group_begin_ + group_, area_.bottom());
    for (; next_difference_ < group_end_ + filter_.radius; ++next_difference_) difference_row(next_difference_);
    find_stretches_with_data();
    smooth_group(directions_[0], true, group_end_ - group_begin_);
    smooth_group(directions_[1], false, group_end_ - group_begin_);
  }
  const int y = next_row_++;
  const int row = y - group_begin_;
  return {.right = directions_[0].slopes[row], .up = directions_[1].slopes[row], .value = values_.ring(y)};
}

void NarrowRows::difference_row(int y) {
  // The outermost differences of a row or column that is only smoothed across reach one pixel past the
  // footprint. No filter uses them, so that pixel is a spare cell and is not read from the surface.
  for (; next_height_ <= y + 1; ++next_height_) {
    const bool needed = next_height_ >= area_.y - filter_.reach && next_height_ < area_.bottom() + filter_.reach;
    if (needed) padded_.read(next_height_, heights_.ring(next_height_) + 1);
  }
  const auto line = [&](int row) { return heights_.ring(row) + 1 + margin_ - filter_.radius; };
  const RowDifference across = difference_at_(y);
  const double* centre = line(y + across.row_offset);
  difference(directions_[0], y, {centre - across.reach, centre, centre + across.reach},
             filter_.forward && across.reach == 1, across.scale);
  difference(directions_[1], y, {line(y - 1), line(y), line(y + 1)}, filter_.forward, -1);
  if (y < area_.y || y >= area_.bottom()) return;
  HWY_DYNAMIC_DISPATCH(narrow)(line(y) + filter_.radius, area_.width, values_.ring(y));
}

void NarrowRows::difference(Direction& direction, int y, const std::array<const double*, 3>& line, bool forward,
                            double scale) {
  float* out = direction.differences.ring(y);
  const auto [before, centre, after] = line;
  const double* from = forward ? centre : before;
  const double scale_per_step = forward ? scale : scale / 2;
  const bool whole = HWY_DYNAMIC_DISPATCH(plain_differences)(from, after, scale_per_step, span_, out);
  direction.has_holes[ring_position(y)] = !whole;
  if (whole) return;
  if (direction.weights.empty()) direction.weights = Rows<float>(span_, ring_);
  if (level_weights_.empty()) level_weights_ = Rows<float>(area_.width, group_);
  HWY_DYNAMIC_DISPATCH(differences_among_holes)(line, forward, scale, span_, out, direction.weights.ring(y));
}

void NarrowRows::find_stretches_with_data() {
  stretches_.assign(1, {0, area_.width});
  if (group_ == 1 || level_weights_.empty()) return;
  stretches_.clear();
  for (int x = 0; x < area_.width; x += kRowSlack) {
    const int end = std::min(x + kRowSlack, area_.width);
    bool any = false;
    for (int y = group_begin_; y < group_end_ && !any; ++y) any = HWY_DYNAMIC_DISPATCH(has_data)(values_.ring(y) + x);
    if (!any) continue;
    if (stretches_.empty() || x - stretches_.back().end > 2 * filter_.radius) stretches_.push_back({x, end});
    stretches_.back().end = end;
  }
}

void NarrowRows::smooth_group(Direction& direction, bool vertical_is_across, int rows) {
  const bool mixed = filter_.levels.size() > 1;
  const Rows<float>& out = mixed ? level_slopes_ : direction.slopes;
  const auto has_holes = [&](int y) -> bool { return direction.has_holes[ring_position(y)]; };
  for (const SlopeFilter::Level& level : filter_.levels) {
    const Taps& vertical = vertical_is_across ? level.across : level.along;
    const Taps& horizontal = vertical_is_across ? level.along : level.across;
    const int top = group_begin_ - radius_of(vertical);
    const int bottom = group_end_ + radius_of(vertical);

    bool any_holes = false;
    window_.clear();
    for (int y = top; y < bottom; ++y) {
      window_.push_back(direction.differences.ring(y));
      any_holes |= has_holes(y);
    }
    filter(vertical, horizontal, rows, out);

    if (any_holes) {
      for (int y = top; y < bottom; ++y) window_[y - top] = has_holes(y) ? direction.weights.ring(y) : ones_[0];
      filter(vertical, horizontal, rows, level_weights_);
      const float full_weight = filter_constant(horizontal, filter_constant(vertical, 1));
      for (int row = 0; row < rows; ++row) {
        for (const auto [begin, end] : stretches_)
          HWY_DYNAMIC_DISPATCH(restore_weight)(level_weights_[row] + begin, full_weight, end - begin, out[row] + begin);
      }
    }
    if (!mixed) continue;
    const bool first = &level == filter_.levels.data();
    for (int row = 0; row < rows; ++row) {
      HWY_DYNAMIC_DISPATCH(add_share)(out[row], level.share, first, area_.width, direction.slopes[row]);
    }
  }
}

void NarrowRows::filter(const Taps& vertical, const Taps& horizontal, int rows, const Rows<float>& out) {
  const int radius_y = radius_of(vertical);
  if (radius_of(horizontal) == 0) {
    for (const float*& line : window_) line += filter_.radius;
    for (int row = 0; row < rows; ++row)
      HWY_DYNAMIC_DISPATCH(weighted_sum)(vertical, &window_[row + radius_y], 0, area_.width, out[row]);
    return;
  }
  for (const auto [begin, end] : stretches_) {
    if (radius_y > 0) filter_down(vertical, rows, begin, end + 2 * filter_.radius);
    for (int row = 0; row < rows; ++row) {
      const float* centre = (radius_y > 0 ? half_filtered_[row] : window_[row]) + filter_.radius;
      filter_across(horizontal, centre + begin, end - begin, out[row] + begin);
    }
  }
}

void NarrowRows::filter_across(const Taps& taps, const float* in, int count, float* out) {
  const int radius = radius_of(taps);
  columns_.clear();
  for (int k = -radius; k <= radius; ++k) columns_.push_back(in + k);
  HWY_DYNAMIC_DISPATCH(weighted_sum)(taps, &columns_[radius], 0, count, out);
}

void NarrowRows::filter_down(const Taps& taps, int rows, int begin, int end) {
  // A narrow strip of all the window's rows stays in the first-level cache for the whole group. They are too many
  // for the CPU to follow, so each row of the group fetches its share of the next strip.
  constexpr int kCacheLine = 64 / sizeof(float);
  const int strip = rows == 1 ? end - begin : kRowSlack;
  const size_t share = rows == 1 ? 0 : divide_up<size_t>(window_.size(), rows);

  for (int x = begin; x < end; x += strip) {
    const size_t lines_to_fetch = x + strip < end ? window_.size() : 0;
    for (int row = 0; row < rows; ++row) {
      const size_t share_end = std::min((row + 1) * share, lines_to_fetch);
      for (size_t line = row * share; line < share_end; ++line) {
        for (int i = 0; i < strip; i += kCacheLine) __builtin_prefetch(window_[line] + x + strip + i, 0, 2);
      }
      HWY_DYNAMIC_DISPATCH(weighted_sum)(taps, &window_[row + radius_of(taps)], x, x + strip, half_filtered_[row]);
    }
  }
}

}  // namespace normbake
#endif
