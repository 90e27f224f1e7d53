#include "core/kernels/slope_filter.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <type_traits>

#include "normbake/error.h"

namespace normbake {
namespace {

using Weights = std::vector<double>;  // half of a symmetric filter, like `Taps`

/// The steepest slope that is smoothed in float. Rounding then stays well under half of a 16-bit code.
constexpr double kSteepestInFloat = 100;
/// As `bounded` does, this keeps absurd slopes finite.
constexpr double kLargestDifference = 1e18;

double bell(double offset, double sigma) { return std::exp(-offset * offset / (2 * sigma * sigma)); }

Weights gaussian(double sigma) {
  Weights weights{1};
  for (int k = 1; k <= 4 * sigma; ++k) weights.push_back(bell(k, sigma));
  return weights;
}

Weights cross_weights(Operator op) {
  switch (op) {
    case Operator::sobel:
      return {2, 1};
    case Operator::scharr:
      return {10, 3};
    case Operator::prewitt:
      return {1, 1};
    default:
      return {1};
  }
}

int radius_of(const Weights& weights) { return static_cast<int>(weights.size()) - 1; }

Weights convolve(const Weights& a, const Weights& b) {
  const int radius_a = radius_of(a);
  const int radius_b = radius_of(b);
  Weights result(radius_a + radius_b + 1);
  for (int i = -radius_a; i <= radius_a; ++i) {
    for (int j = std::max(-radius_b, -i); j <= radius_b; ++j) result[i + j] += a[std::abs(i)] * b[std::abs(j)];
  }
  return result;
}

double sum_of(const Weights& weights) { return 2 * std::accumulate(weights.begin(), weights.end(), 0.0) - weights[0]; }

template <class T>
std::vector<T> normalised(const Weights& weights) {
  const double sum = sum_of(weights);
  std::vector<T> taps;
  for (const double weight : weights) taps.push_back(static_cast<T>(weight / sum));
  return taps;
}

Extent extent_of(double sigma, const Weights& cross) {
  const int cut = radius_of(gaussian(sigma));
  return {.radius = cut + radius_of(cross), .reach = cut + 1};
}

/// A Gaussian convolved with `cross`.
template <class T>
BlockFilter<T> block_filter(const BlockLayout& layout, double sigma, const Weights& cross) {
  const Weights weights = convolve(gaussian(sigma), cross);
  const double sum = sum_of(weights);
  const auto curve = [&](double offset) {
    double weight = 0;
    for (int k = -radius_of(cross); k <= radius_of(cross); ++k) weight += cross[std::abs(k)] * bell(offset + k, sigma);
    return weight / sum;
  };
  return {layout, normalised<double>(weights), curve};
}

template <class T>
SlopeFilter::BlockLevel<T> block_level(double sigma, const Weights& cross, double share) {
  // Steep slopes magnify the error of the nodes, which falls with the eighth power of a block's length.
  const double longest_block = std::is_same_v<T, float> ? sigma : 0.8 * sigma;
  const Extent extent = extent_of(sigma, cross);
  // The cross weights spread the Gaussian's cut one pixel inwards.
  const int smooth_radius = radius_of(gaussian(sigma)) - 1;
  const auto layout = BlockLayout::of(longest_block, smooth_radius, extent.radius);
  return {.extent = extent,
          .layout = layout,
          .along = block_filter<T>(layout, sigma, {1}),
          .across = block_filter<T>(layout, sigma, cross),
          .share = static_cast<T>(share)};
}

Extent widest(Extent a, Extent b) {
  return {.radius = std::max(a.radius, b.radius), .reach = std::max(a.reach, b.reach)};
}

float limit_for(double gain) {
  const bool negligible = !(std::abs(gain) * kLargestDifference > kSteepestInFloat);
  return static_cast<float>(negligible ? kLargestDifference : kSteepestInFloat / std::abs(gain));
}

}  // namespace

SlopeFilter::SlopeFilter(const Stencil& stencil, const std::array<double, 2>& gains)
    : forward(stencil.op == Operator::forward) {
  double total = 0;
  for (const DetailLevel& level : stencil.levels) {
    if (!(level.blur >= 0 && level.blur <= kMaxBlur && level.weight >= 0)) {
      throw Error("a blur must lie in 0..256 and its weight must not be negative");
    }
    total += level.weight;
  }
  if (total <= 0) throw Error("a stencil needs a level of detail with a positive weight");
  const Weights cross = cross_weights(stencil.op);
  for (const DetailLevel& level : stencil.levels) {
    if (level.weight == 0) continue;
    const double share = level.weight / total;
    extent = widest(extent, extent_of(level.blur, cross));
    steep_levels.push_back(block_level<double>(level.blur, cross, share));
    if (level.blur >= kShortestBlock) {
      wide_levels.push_back(block_level<float>(level.blur, cross, share));
      continue;
    }
    const Weights blur = gaussian(level.blur);
    narrow_levels.push_back({.along = normalised<float>(blur),
                             .across = normalised<float>(convolve(blur, cross)),
                             .share = static_cast<float>(share)});
    narrow_extent = widest(narrow_extent, extent_of(level.blur, cross));
  }
  const bool blurred = extent.reach > 1;
  if (blurred) {
    limits = {limit_for(gains[0]), limit_for(gains[1])};
  } else {
    limits.fill(static_cast<float>(kLargestDifference));
    steep_levels.clear();
  }
}

}  // namespace normbake
