#include "core/resample/blend.h"

#include <algorithm>
#include <cmath>

namespace normbake {
namespace {

/// For each pixel, the square of the distance to the nearest that `one` has and `other` lacks, up to `reach`.
std::vector<float> squared_distances(const Sheet& one, const Sheet& other, int reach) {
  const size_t width = one.size.width;
  const auto far = static_cast<float>(reach);
  std::vector<float> down(one.cover.size());
  for (size_t i = 0; i < down.size(); ++i)
    down[i] = one.cover[i] >= kLeastCover && other.cover[i] < kLeastCover ? 0 : far;
  for (size_t i = width; i < down.size(); ++i) down[i] = std::min(down[i], down[i - width] + 1);
  for (size_t i = down.size() - width; i-- > 0;) down[i] = std::min(down[i], down[i + width] + 1);
  for (float& distance : down) distance *= distance;

  std::vector<float> squares = down;
  for (size_t start = 0; start < down.size(); start += width) {
    const float* column = &down[start];
    float* row = &squares[start];
    if (std::all_of(column, column + width, [&](float square) { return square == far * far; })) continue;
    for (size_t shift = 1; shift < std::min<size_t>(reach, width); ++shift) {
      const auto across = static_cast<float>(shift * shift);
      for (size_t x = shift; x < width; ++x) row[x] = std::min(row[x], column[x - shift] + across);
      for (size_t x = shift; x < width; ++x) row[x - shift] = std::min(row[x - shift], column[x] + across);
    }
  }
  return squares;
}

/// The top's weight at a pixel that both have, from the distances to those that only one has.
double fade(float to_under_squared, float to_top_squared, int feather) {
  // A border lies half a pixel before the first pixel beyond it.
  const double inside = std::sqrt(to_under_squared) - 0.5;
  if (inside >= feather) return 1;
  const double overlap = inside + std::sqrt(to_top_squared) - 0.5;
  const double t = inside / std::min<double>(feather, overlap);
  return t * t * (3 - 2 * t);  // level at both ends, so that the normals show no crease
}

}  // namespace

void lay_over(const Sheet& top, int feather, Sheet& under) {
  const std::vector<float> to_under = squared_distances(under, top, blend_reach(feather));
  const std::vector<float> to_top = squared_distances(top, under, blend_reach(feather));
  for (size_t i = 0; i < top.cover.size(); ++i) {
    const double upper = top.cover[i];
    const double lower = under.cover[i];
    if (upper == 0) continue;
    double on_top = upper >= kLeastCover ? 1 : 0;
    if (upper >= kLeastCover && lower >= kLeastCover && feather > 0) on_top = fade(to_under[i], to_top[i], feather);
    // Parts of a pixel overlap no more than they must. So sources that abut each give their own part.
    const double shared = std::max(0.0, upper + lower - 1);
    const double cover = upper + lower - shared;
    const double weight = (upper - shared + shared * on_top) / cover;
    under.values[i] = weight == 1 ? top.values[i] : under.values[i] + weight * (top.values[i] - under.values[i]);
    under.cover[i] = static_cast<float>(cover);
  }
}

}  // namespace normbake
