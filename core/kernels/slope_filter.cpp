#include "core/kernels/slope_filter.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "normbake/error.h"

namespace normbake {
namespace {

using Weights = std::vector<double>;  // half of a symmetric filter, like `Taps`

Weights gaussian(double sigma) {
  Weights weights{1};
  for (int k = 1; k <= 4 * sigma; ++k) weights.push_back(std::exp(-k * k / (2 * sigma * sigma)));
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

Weights convolve(const Weights& a, const Weights& b) {
  const int radius_a = static_cast<int>(a.size()) - 1;
  const int radius_b = static_cast<int>(b.size()) - 1;
  Weights result(radius_a + radius_b + 1);
  for (int i = -radius_a; i <= radius_a; ++i) {
    for (int j = std::max(-radius_b, -i); j <= radius_b; ++j) result[i + j] += a[std::abs(i)] * b[std::abs(j)];
  }
  return result;
}

Taps normalised(const Weights& weights) {
  const double sum = 2 * std::accumulate(weights.begin(), weights.end(), 0.0) - weights[0];
  Taps taps;
  for (const double weight : weights) taps.push_back(static_cast<float>(weight / sum));
  return taps;
}

}  // namespace

SlopeFilter::SlopeFilter(const Stencil& stencil) : forward(stencil.op == Operator::forward) {
  double total = 0;
  for (const DetailLevel& level : stencil.levels) {
    if (!(level.blur >= 0 && level.blur <= kMaxBlur && level.weight >= 0)) {
      throw Error("a blur must lie in 0..256 and its weight must not be negative");
    }
    total += level.weight;
  }
  if (total <= 0) throw Error("a stencil needs a level of detail with a positive weight");
  for (const DetailLevel& level : stencil.levels) {
    if (level.weight == 0) continue;
    const Weights blur = gaussian(level.blur);
    const Weights across = convolve(blur, cross_weights(stencil.op));
    const auto share = static_cast<float>(level.weight / total);
    levels.push_back({.along = normalised(blur), .across = normalised(across), .share = share});
    radius = std::max(radius, static_cast<int>(across.size()) - 1);
    reach = std::max(reach, static_cast<int>(blur.size()));
  }
}

}  // namespace normbake
