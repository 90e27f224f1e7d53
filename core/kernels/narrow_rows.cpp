#include "core/kernels/narrow_rows.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/narrow_rows.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

using NarrowFloats = hn::Rebind<float, Doubles>;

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

HWY_EXPORT(narrow);
HWY_EXPORT(has_data);
HWY_EXPORT(weighted_sum);
HWY_EXPORT(restore_weight);
HWY_EXPORT(add_share);

namespace {

int group_rows(int radius) {
  if (radius > 16) return 32;
  if (radius > 2) return 16;
  return 1;
}

bool is_mixed(const SlopeFilter& filter) { return filter.narrow_levels.size() + filter.wide_levels.size() > 1; }

int radius_of(const Taps& taps) { return static_cast<int>(taps.size()) - 1; }

/// What `weighted_sum` makes of a constant, to the last bit.
float filter_constant(const Taps& taps, float value) {
  float sum = taps[0] * value;
  for (size_t k = 1; k < taps.size(); ++k) sum += taps[k] * (value + value);
  return sum;
}

}  // namespace

NarrowRows::NarrowRows(const SlopeFilter& filter, const SlopeSource& source)
    : filter_(filter),
      area_(source.area),
      radius_(filter.narrow_extent.radius),
      span_(area_.width + 2 * radius_),
      group_(group_rows(radius_)),
      ring_(2 * radius_ + group_),
      heights_(source, filter.narrow_extent, filter.forward),
      values_(area_.width, radius_ + group_),
      ones_(span_, 1),
      half_filtered_(span_, group_),
      next_difference_(area_.y - radius_),
      group_begin_(area_.y),
      group_end_(area_.y),
      next_row_(area_.y),
      clamped_until_(area_.y) {
  std::fill_n(ones_[0], span_ + kRowSlack, 1.0F);

  if (is_mixed(filter)) level_slopes_ = Rows<float>(area_.width, group_);
  for (Direction& direction : directions_) {
    direction.differences = Rows<float>(span_, ring_);
    direction.has_holes.resize(ring_);
    direction.slopes = Rows<float>(area_.width, group_);
  }
}

size_t NarrowRows::scratch_bytes(const SlopeFilter& filter, const Footprint& footprint, int width) {
  const int radius = filter.narrow_extent.radius;
  const int group = group_rows(radius);
  const int ring_rows = 4 * (2 * radius + group);  // differences and weights, in two directions
  const int value_rows = radius + group;
  const int group_buffers = 5;  // half filtered, a level's slopes and weights, and the slopes in two directions
  const int float_rows = ring_rows + value_rows + group_buffers * group + 1;
  return HeightWindow::scratch_bytes(footprint, filter.narrow_extent, width) +
         Rows<float>::bytes(width + 2 * radius, float_rows);
}

SlopeRow NarrowRows::next() {
  if (next_row_ == group_end_) {
    group_begin_ = group_end_;
    group_end_ = std::min(group_begin_ + group_, area_.bottom());
    for (; next_difference_ < group_end_ + radius_; ++next_difference_) difference_row(next_difference_);
    find_stretches_with_data();
    smooth_group(directions_[0], true, group_end_ - group_begin_);
    smooth_group(directions_[1], false, group_end_ - group_begin_);
  }
  const int y = next_row_++;
  const int row = y - group_begin_;
  return {.right = directions_[0].slopes[row], .up = directions_[1].slopes[row], .value = values_.ring(y)};
}

void NarrowRows::difference_row(int y) {
  const auto [right, up] = heights_.lines_at(y);
  if (!filter_.narrow_levels.empty()) {
    difference(directions_[0], y, right, filter_.limits[0]);
    difference(directions_[1], y, up, filter_.limits[1]);
  }
  if (y < area_.y || y >= area_.bottom()) return;
  HWY_DYNAMIC_DISPATCH(narrow)(up.centre + radius_, area_.width, values_.ring(y));
}

void NarrowRows::difference(Direction& direction, int y, const DifferenceLine& line, float limit) {
  float* out = direction.differences.ring(y);
  // Holes are mostly higher than one row. Both ways give a line without any the same differences.
  const bool expects_holes = direction.has_holes[ring_position(y - 1 + ring_)];
  direction.has_holes[ring_position(y)] = false;
  if (!expects_holes && plain_differences(line, limit, span_, out)) return;
  if (direction.weights.empty()) direction.weights = Rows<float>(span_, ring_);
  if (level_weights_.empty()) level_weights_ = Rows<float>(area_.width, group_);
  const Irregularities found = irregular_differences(line, limit, span_, out, direction.weights.ring(y));
  direction.has_holes[ring_position(y)] = found.holes;
  if (found.clamped) clamped_until_ = y + radius_ + 1;
}

void NarrowRows::find_stretches_with_data() {
  stretches_.assign(1, {0, area_.width});
  if (group_ == 1 || level_weights_.empty()) return;
  stretches_ = stretches_with_data(area_.width, 2 * radius_, [&](int x) {
    for (int y = group_begin_; y < group_end_; ++y) {
      if (HWY_DYNAMIC_DISPATCH(has_data)(values_.ring(y) + x)) return true;
    }
    return false;
  });
}

void NarrowRows::smooth_group(Direction& direction, bool vertical_is_across, int rows) {
  const bool mixed = is_mixed(filter_);
  const Rows<float>& out = mixed ? level_slopes_ : direction.slopes;
  const auto has_holes = [&](int y) -> bool { return direction.has_holes[ring_position(y)]; };
  for (const SlopeFilter::Level& level : filter_.narrow_levels) {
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
    const bool first = &level == filter_.narrow_levels.data();
    for (int row = 0; row < rows; ++row) {
      HWY_DYNAMIC_DISPATCH(add_share)(out[row], level.share, first, area_.width, direction.slopes[row]);
    }
  }
}

void NarrowRows::filter(const Taps& vertical, const Taps& horizontal, int rows, const Rows<float>& out) {
  const int radius_y = radius_of(vertical);
  if (radius_of(horizontal) == 0) {
    for (const float*& line : window_) line += radius_;
    for (int row = 0; row < rows; ++row)
      HWY_DYNAMIC_DISPATCH(weighted_sum)(vertical, &window_[row + radius_y], 0, area_.width, out[row]);
    return;
  }
  for (const auto [begin, end] : stretches_) {
    if (radius_y > 0) filter_down(vertical, rows, begin, end + 2 * radius_);
    for (int row = 0; row < rows; ++row) {
      const float* centre = (radius_y > 0 ? half_filtered_[row] : window_[row]) + radius_;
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
