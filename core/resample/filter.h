#pragma once

// The resampling filter. A pixel is the mean over a box of the source, and no box is smaller than a sample.
//
// The mean is a difference of the samples' running sum, which is interpolated by cubics. So a box of one sample is
// plain cubic interpolation, a box of whole samples is their plain mean, and any box keeps slopes and curvature
// wherever it lies between the samples. A filter that does not shows as stripes in the normals.

#include <cmath>
#include <span>

#include "core/resample/bicubic.h"
#include "normbake/plane.h"

namespace normbake {

/// In samples.
inline constexpr int kWidestBox = 64;
/// This many finite values follow a window's last row.
inline constexpr int kWindowSlack = 4;

enum class Curve {
  linear,       ///< no weight is negative, which suits masks
  lagrange,     ///< the most exact cubic
  catmull_rom,  ///< without kinks, which enlarging would show
  /// As exact, but with two more taps. A cubic keeps noise where a pixel lies on a sample, and dulls it between two.
  /// At a ratio near 1 that would beat as moire, so this curve keeps about as much noise everywhere.
  even,
};

/// The side of the box for pixels that are `ratio` samples apart. Ratios just above 1 get the faster box of 1.
[[nodiscard]] double box_side(double ratio, double widest);

/// The filter along one axis.
struct AxisFilter {
  Curve curve = Curve::lagrange;
  double widest = 1;  ///< of the boxes, at most `kWidestBox`

  /// How many taps lie before the sample in which a box starts.
  [[nodiscard]] constexpr int lead() const { return curve == Curve::even ? 2 : 1; }
  [[nodiscard]] int taps() const { return static_cast<int>(std::ceil(widest)) + 2 * lead() + 1; }
  /// How far a tap may lie from a sample in the box.
  [[nodiscard]] int reach() const { return taps() - lead() - 1; }
};

/// Where a row of pixels lies along one axis of the source, on which sample `i` reaches from `i` to `i + 1`.
struct AxisPath {
  Cubic centre;
  Cubic ratio;  ///< samples from one pixel to the next
  AxisFilter filter;
};

struct RowPath {
  AxisPath x;
  AxisPath y;
  int first = 0;  ///< pixel `i` lies at s = (first + i) step
  double step = 0;
};

/// Finite samples, row after row.
struct SampleWindow {
  const double* samples = nullptr;
  Rect area;
};

/// `window` holds all taps of the pixels. Their values do not depend on what else it holds.
void filter_row(const SampleWindow& window, const RowPath& path, std::span<double> out);

}  // namespace normbake
