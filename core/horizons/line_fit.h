#pragma once

#include <span>
#include <vector>

namespace normbake {

/// A Gaussian along one axis, cut at 4 sigma as the blur of slopes is. Where it meets voids it fits a straight line to
/// the rest, since their plain mean would bend a slope.
class LineFit {
 public:
  /// With `fills_voids`, a void that has heights within about a sigma gets the line's value too.
  LineFit(double sigma, bool fills_voids);

  [[nodiscard]] static int radius_for(double sigma) { return static_cast<int>(4 * sigma); }
  [[nodiscard]] int radius() const { return static_cast<int>(weights_.size()) - 1; }

  /// `lines` run from `radius` before the output to `radius` after it. All have `kRowSlack` to spare.
  void apply(std::span<const double* const> lines, int count, double* out) const;

 private:
  std::vector<double> weights_;  ///< from the centre outwards
  bool fills_voids_;
};

}  // namespace normbake
