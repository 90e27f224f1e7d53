#pragma once

#include <array>

#include "core/samples.h"

namespace normbake {

/// c[0] + c[1] s + c[2] s^2 + c[3] s^3
struct Cubic {
  std::array<double, 4> c{};

  /// The one that has these values at s = 0, 1, 2 and 3.
  [[nodiscard]] static Cubic through(const std::array<double, 4>& values);
  [[nodiscard]] double at(double s) const;
};

/// A polynomial of third degree in each of s and t.
class Bicubic {
 public:
  /// `values[t][s]`, for s and t from 0 to 3.
  using Nodes = std::array<std::array<double, 4>, 4>;

  Bicubic() = default;
  explicit Bicubic(const Nodes& values);

  /// As a function of s.
  [[nodiscard]] Cubic along(double t) const;
  /// Holds all its values on a rectangle, and little more. A part's range lies within the whole's.
  [[nodiscard]] ValueRange range_over(const ValueRange& s, const ValueRange& t) const;

 private:
  std::array<Cubic, 4> terms_;  ///< the factor of each power of s, as a function of t
};

}  // namespace normbake
