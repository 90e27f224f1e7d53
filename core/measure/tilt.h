#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "normbake/kernel.h"

namespace normbake {

/// How often each slope occurs among some normals. The counts are integers, so they add up alike in any order.
class SlopeCounts {
 public:
  SlopeCounts();

  /// Counts every `step`th pixel from `first` on, unless its mask is below one half.
  void add(const NormalRow& row, int first, int step);
  SlopeCounts& operator+=(const SlopeCounts& other);

  /// The mean angle from straight up, in degrees, if all slopes were multiplied by `factor`.
  [[nodiscard]] double mean_tilt(double factor) const;
  /// The factor that gives this mean tilt. Nothing if too much is level.
  [[nodiscard]] std::optional<double> factor_for(double degrees) const;
  /// The share of the pixels that are not level.
  [[nodiscard]] double share_tilted() const;

 private:
  std::vector<int64_t> counts_;  ///< by the leading bits of the squared slope; the first is that of level ground
};

}  // namespace normbake
