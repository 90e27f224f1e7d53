#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace normbake::bench {

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// What pairs of runs say about a new build: ratios of its time to the old one's.
struct Verdict {
  static constexpr double kRisk = 0.001;      ///< that the true median lies outside `low` to `high`
  static constexpr double kThreshold = 1.05;  ///< a regression is at least this
  static constexpr double kHarmless = 1.01;   ///< and surely more than this

  double ratio = 1;
  double low = 0;
  double high = std::numeric_limits<double>::infinity();

  /// The interval comes from the sign test, which assumes nothing about the noise, so outliers cannot sway it.
  static Verdict of(std::vector<double> ratios) {
    std::ranges::sort(ratios);
    Verdict verdict{median(ratios)};
    const auto count = static_cast<double>(ratios.size());
    double chance = std::exp2(-count);  // that exactly `rank` ratios lie below the true median
    double tail = chance;
    for (size_t rank = 0; 2 * tail <= kRisk; tail += chance) {
      verdict.low = ratios[rank];
      verdict.high = ratios[ratios.size() - ++rank];
      chance *= (count + 1) / static_cast<double>(rank) - 1;
    }
    return verdict;
  }

  [[nodiscard]] bool is_regression() const { return ratio >= kThreshold && low > kHarmless; }
  [[nodiscard]] bool is_clear() const { return high < kThreshold + 0.02; }
  [[nodiscard]] bool is_settled() const { return is_clear() ? ratio < kThreshold : is_regression(); }
};

}  // namespace normbake::bench
