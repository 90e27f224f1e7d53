#include "core/horizons/slope_search.h"

#include "core/horizons/search_layout.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/horizons/slope_search.cpp"
#include <hwy/foreach_target.h>

#include "core/horizons/points-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

using Sample = SlopeSearch::Sample;

/// Raises the slopes of two vectors of pairs, from pair `i` on, to those along `ray`, and stores them.
HWY_INLINE void follow(const NearRay& ray, const Sample& own, const Sample* samples, int i, FloatVector left_a,
                       FloatVector right_a, FloatVector left_b, FloatVector right_b, float* out) {
  const Floats f;
  const auto a = [&](const float* heights) HWY_ATTR { return hn::LoadU(f, heights + i); };
  const auto b = [&](const float* heights) HWY_ATTR { return hn::LoadU(f, heights + i + lanes(f)); };
  const auto from_left_a = a(own.left);
  const auto from_right_a = a(own.right);
  const auto from_left_b = b(own.left);
  const auto from_right_b = b(own.right);
  for (const auto& taps : ray.ends) {
    auto sum_left_a = hn::Zero(f);
    auto sum_right_a = hn::Zero(f);
    auto sum_left_b = hn::Zero(f);
    auto sum_right_b = hn::Zero(f);
    for (const SlopeTap& tap : taps) {
      const Sample sample = *samples++;
      sum_left_a = hn::Add(sum_left_a, slope_to(tap, a(sample.left), from_left_a));
      sum_right_a = hn::Add(sum_right_a, slope_to(tap, a(sample.right), from_right_a));
      sum_left_b = hn::Add(sum_left_b, slope_to(tap, b(sample.left), from_left_b));
      sum_right_b = hn::Add(sum_right_b, slope_to(tap, b(sample.right), from_right_b));
    }
    left_a = hn::Max(left_a, sum_left_a);
    right_a = hn::Max(right_a, sum_right_a);
    left_b = hn::Max(left_b, sum_left_b);
    right_b = hn::Max(right_b, sum_right_b);
  }
  for (const Crossing& crossing : ray.crossings) {
    const Sample first = *samples++;
    const Sample second = *samples++;
    left_a = hn::Max(left_a, slope_to(crossing, a(first.left), a(second.left), from_left_a));
    right_a = hn::Max(right_a, slope_to(crossing, a(first.right), a(second.right), from_right_a));
    left_b = hn::Max(left_b, slope_to(crossing, b(first.left), b(second.left), from_left_b));
    right_b = hn::Max(right_b, slope_to(crossing, b(first.right), b(second.right), from_right_b));
  }
  hn::StoreInterleaved2(left_a, right_a, f, out);
  hn::StoreInterleaved2(left_b, right_b, f, out + 2 * hn::Lanes(f));
}

HWY_INLINE void slopes_to(const PointsAround& far, const Sample& own, int i, FloatVector& left, FloatVector& right) {
  const Floats f;
  FloatVector left_distance;
  FloatVector right_distance;
  interpolate(far.nearer.heights, far.other.heights, i, left, right);
  interpolate(far.nearer.distances, far.other.distances, i, left_distance, right_distance);
  left = hn::Div(hn::Sub(left, hn::LoadU(f, own.left + i)), left_distance);
  right = hn::Div(hn::Sub(right, hn::LoadU(f, own.right + i)), right_distance);
}

/// `far` has an element for each direction, or is null.
void find_slopes(const SearchPattern& pattern, const Sample* samples, const PointsAround* far, int offset, int count,
                 HorizonSlopes& out) {
  const Floats f;
  const Sample own = *samples++;
  for (int k = 0; k < kDirections; ++k) {
    const NearRay& ray = pattern.near[k];
    if (far != nullptr && count == HorizonSlopes::kPixels) {
      prefetch(far[k].nearer, (offset + count) / 2, count / 2);
      prefetch(far[k].other, (offset + count) / 2, count / 2);
    }
    for (int pixel = 0; pixel < count; pixel += 4 * lanes(f)) {
      const int pair = (offset + pixel) / 2;
      auto left_a = hn::Set(f, kVoidHeight);
      auto right_a = left_a;
      auto left_b = left_a;
      auto right_b = left_a;
      if (far != nullptr) {
        slopes_to(far[k], own, pair, left_a, right_a);
        slopes_to(far[k], own, pair + lanes(f), left_b, right_b);
      }
      follow(ray, own, samples, pair, left_a, right_a, left_b, right_b, &out.slopes[k][pixel]);
    }
    for (const auto& taps : ray.ends) samples += taps.size();
    samples += 2 * ray.crossings.size();
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(find_slopes);

SlopeSearch::SlopeSearch(const SearchPattern& pattern, const SearchSource& source, const Rect& area)
    : pattern_(pattern) {
  const SearchLayout layout(pattern, area);
  first_column_ = layout.first_column;
  for (const auto& feed : layout.feeds) feeds_.push_back(std::make_unique<HeightFeed>(source, feed));
  for (size_t i = layout.tiers.size(); i-- > 0;) {
    const SearchLayout::TierPlace& place = layout.tiers[i];
    HeightFeed& feed = *feeds_[place.feed];
    TierRows* farther = tiers_.empty() ? nullptr : tiers_.back().get();
    tiers_.push_back(
        std::make_unique<TierRows>(pattern.tiers[i], place.nodes, feed, feed.window(place.window), farther));
  }
}

size_t SlopeSearch::scratch_bytes(const SearchPattern& pattern, const HeightRecipe& recipe, Size area) {
  // An area that is not on the grids has a few more nodes.
  const SearchLayout layout(pattern, Rect::of(area).grown(pattern.period(), pattern.period()));
  constexpr size_t kTables = size_t{32} << 10;  // `samples_` and the like
  size_t bytes = kTables;
  for (const auto& feed : layout.feeds) bytes += HeightFeed::scratch_bytes(recipe, feed);
  for (size_t i = 0; i < layout.tiers.size(); ++i)
    bytes += TierRows::scratch_bytes(pattern.tiers[i], layout.tiers[i].nodes.width);
  return bytes;
}

void SlopeSearch::start_row(int y) {
  if (!tiers_.empty()) far_ = tiers_.back()->around(first_column_, y);
  feeds_[0]->read_through(y + pattern_.near_reach);
  const PhasedRows& window = feeds_[0]->window(0);
  const auto add = [&](Offset offset) {
    const int x = first_column_ + offset.x;
    samples_.push_back({.left = window.at(x, y + offset.y), .right = window.at(x + 1, y + offset.y)});
  };
  samples_.clear();
  add({0, 0});
  for (const NearRay& ray : pattern_.near) {
    for (const auto& taps : ray.ends) {
      for (const SlopeTap& tap : taps) add(tap.at);
    }
    for (const Crossing& crossing : ray.crossings) {
      add(crossing.first.at);
      add(crossing.second.at);
    }
  }
}

void SlopeSearch::find(int offset, int count, HorizonSlopes& out) const {
  const PointsAround* far = tiers_.empty() ? nullptr : far_.data();
  HWY_DYNAMIC_DISPATCH(find_slopes)(pattern_, samples_.data(), far, offset, count, out);
}

}  // namespace normbake
#endif
