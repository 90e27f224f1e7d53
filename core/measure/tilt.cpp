#include "core/measure/tilt.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

namespace normbake {
namespace {

/// Leaves a float's exponent and five bits, so the slopes in one bin differ by under 2%.
constexpr uint32_t kDroppedBits = 18;
constexpr float kSteepestSquare = 1e30F;

size_t bin_of(float squared_slope) { return std::bit_cast<uint32_t>(squared_slope) >> kDroppedBits; }

double slope_in_middle_of(size_t bin) {
  return std::sqrt(std::bit_cast<float>(static_cast<uint32_t>(2 * bin + 1) << (kDroppedBits - 1)));
}

}  // namespace

SlopeCounts::SlopeCounts() : counts_(bin_of(kSteepestSquare) + 1) {}

void SlopeCounts::add(const NormalRow& row, int first, int step) {
  const auto [xs, ys, zs] = row.local[0] != nullptr ? row.local : std::array{row.x, row.y, row.z};
  for (int i = first; i < row.width; i += step) {
    const float square = (xs[i] * xs[i] + ys[i] * ys[i]) / (zs[i] * zs[i]);
    counts_[bin_of(std::min(kSteepestSquare, square))] += row.mask[i] >= 0.5F ? 1 : 0;
  }
}

SlopeCounts& SlopeCounts::operator+=(const SlopeCounts& other) {
  std::ranges::transform(counts_, other.counts_, counts_.begin(), std::plus());
  return *this;
}

double SlopeCounts::mean_tilt(double factor) const {
  double radians = 0;
  int64_t pixels = counts_[0];
  for (size_t bin = 1; bin < counts_.size(); ++bin) {
    if (counts_[bin] == 0) continue;
    radians += static_cast<double>(counts_[bin]) * std::atan(factor * slope_in_middle_of(bin));
    pixels += counts_[bin];
  }
  return radians * 180 / std::numbers::pi / static_cast<double>(std::max<int64_t>(pixels, 1));
}

std::optional<double> SlopeCounts::factor_for(double degrees) const {
  double low = 1e-9;
  double high = 1e9;
  if (mean_tilt(high) < degrees) return std::nullopt;
  while (high > 1.0001 * low) {
    const double middle = std::sqrt(low * high);
    if (mean_tilt(middle) < degrees) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return high;
}

double SlopeCounts::share_tilted() const {
  const int64_t pixels = std::accumulate(counts_.begin(), counts_.end(), int64_t{0});
  return static_cast<double>(pixels - counts_[0]) / static_cast<double>(std::max<int64_t>(pixels, 1));
}

}  // namespace normbake
