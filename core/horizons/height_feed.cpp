#include "core/horizons/height_feed.h"

#include <algorithm>
#include <array>

#include "core/horizons/grid_steps.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/horizons/height_feed.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

void to_heights(const double* values, double gain, int count, float* out) {
  const Doubles d;
  const hn::Rebind<float, Doubles> f;
  for (int i = 0; i < count; i += lanes(d)) {
    const auto height = hn::Mul(hn::LoadU(d, values + i), hn::Set(d, gain));
    const auto limited = hn::Min(hn::Max(height, hn::Set(d, -kHighest)), hn::Set(d, kHighest));
    hn::StoreU(hn::DemoteTo(f, hn::IfThenElse(hn::IsNaN(height), hn::Set(d, kVoidHeight), limited)), f, out + i);
  }
}

/// Weights of 1, 2, 1. The sides count only as a pair, which keeps a plane a plane beside voids.
HWY_INLINE FloatVector smoothed(FloatVector before, FloatVector centre, FloatVector after) {
  const auto half = hn::Set(Floats(), 0.5F);
  const auto deep = hn::Set(Floats(), -2 * kHighest);
  const auto sides = hn::Mul(hn::Add(before, after), half);
  const auto mean = hn::Mul(hn::Add(sides, centre), half);
  const auto either = hn::Max(sides, centre);
  return hn::IfThenElse(hn::Gt(mean, deep), mean,
                        hn::IfThenElse(hn::Gt(either, deep), either, hn::Set(Floats(), kVoidHeight)));
}

/// Makes a row of twice the pitch from three of `count` samples. Its first sample lacks a neighbour, and means nothing.
void halve(const std::array<const float*, 3>& rows, int count, float* spare, float* out) {
  const Floats f;
  for (int i = 0; i < count; i += lanes(f)) {
    const auto mean = smoothed(hn::LoadU(f, rows[0] + i), hn::LoadU(f, rows[1] + i), hn::LoadU(f, rows[2] + i));
    hn::StoreU(mean, f, spare + i + 1);
  }
  for (int i = 0; i < count; i += 2 * lanes(f)) {
    FloatVector before;
    FloatVector centre;
    FloatVector after;
    hn::LoadInterleaved2(f, spare + i, before, centre);
    hn::LoadInterleaved2(f, spare + i + 1, centre, after);
    hn::StoreU(smoothed(before, centre, after), f, out + i / 2);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(to_heights);
HWY_EXPORT(halve);

int HeightFeed::Layout::first_column() const {
  int first = read.x;
  for (const auto& window : windows) first = std::min(first, window.extent.x * window.pitch);
  const int pitch = windows.back().pitch;
  return (steps_down(first, pitch) - 1) * pitch;
}

int HeightFeed::Layout::columns() const {
  int end = read.right();
  for (const auto& window : windows) end = std::max(end, window.extent.right() * window.pitch);
  const int pitch = windows.back().pitch;
  return steps_up(end, pitch) * pitch - first_column();
}

HeightFeed::HeightFeed(const SearchSource& source, const Layout& layout)
    : gain_(source.gain),
      anchor_row_(source.anchor.y),
      read_(layout.read),
      first_column_(layout.first_column()),
      columns_(layout.columns()),
      next_row_(read_.y),
      heights_(source.recipe, source.surface, read_.x + source.anchor.x, read_.width),
      values_(read_.width, 1),
      halved_down_(columns_, 1) {
  for (int pitch = 1; pitch <= layout.windows.back().pitch; pitch *= 2) pyramid_.emplace_back(columns_ / pitch, 3);
  for (const auto& window : layout.windows) windows_.emplace_back(window);
}

size_t HeightFeed::scratch_bytes(const HeightRecipe& recipe, const Layout& layout) {
  size_t bytes = BlurredHeights::scratch_bytes(recipe, layout.read.width) + Rows<double>::bytes(layout.read.width, 1) +
                 Rows<float>::bytes(layout.columns(), 1);
  for (int pitch = 1; pitch <= layout.windows.back().pitch; pitch *= 2)
    bytes += Rows<float>::bytes(layout.columns() / pitch, 3);
  for (const auto& window : layout.windows) bytes += window.bytes();
  return bytes;
}

void HeightFeed::read_through(int y) {
  for (; next_row_ <= std::min(y, read_.bottom() - 1); ++next_row_) {
    heights_.read(next_row_ + anchor_row_, values_[0]);
    float* row = pyramid_[0].ring(next_row_);
    HWY_DYNAMIC_DISPATCH(to_heights)(values_[0], gain_, read_.width, row + (read_.x - first_column_));
    pass_on(next_row_);
  }
}

void HeightFeed::pass_on(int y) {
  for (size_t level = 0;; ++level) {
    const int pitch = 1 << level;
    const Rows<float>& rows = pyramid_[level];
    for (PhasedRows& window : windows_) {
      const PhasedRows::Layout& layout = window.layout();
      if (layout.pitch == pitch) window.offer(y, rows.ring(y) + (layout.extent.x - first_column_ / pitch));
    }
    // An odd row is the last of the three around an even one.
    if (level + 1 == pyramid_.size() || y % 2 == 0) return;
    const std::array<const float*, 3> three{rows.ring(y - 2), rows.ring(y - 1), rows.ring(y)};
    y = steps_down(y, 2);
    HWY_DYNAMIC_DISPATCH(halve)(three, columns_ / pitch, halved_down_[0], pyramid_[level + 1].ring(y));
  }
}

}  // namespace normbake
#endif
