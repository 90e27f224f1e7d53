#pragma once

#include <array>
#include <functional>

#include "core/padded_rows.h"
#include "core/rows.h"

namespace normbake {

/// How a row's differences from left to right are taken. Only a sphere needs more than the default.
struct RowDifference {
  int reach = 1;       ///< columns to each side
  double scale = 1;    ///< applied to the mean change over `reach` columns
  int row_offset = 0;  ///< -1 or 1: the neighbouring row stands in
};

/// What one bake takes its slopes from.
struct SlopeSource {
  RowReader& surface;
  Size size;
  Footprint footprint;  ///< `columns` is at least `rows` less one, plus the widest `RowDifference::reach`
  Rect area;
  std::function<RowDifference(int row)> difference_at;
};

/// The heights from which a row of differences in one direction is taken. Beside nodata a difference is one-sided, or
/// else unknown.
struct DifferenceLine {
  const double* before;
  const double* centre;
  const double* after;
  bool forward;  ///< from the centre, rather than from before it
  double scale;  ///< for the change in one step

  /// Without nodata, the differences are (after - from) * plain_scale.
  [[nodiscard]] const double* from() const { return forward ? centre : before; }
  [[nodiscard]] double plain_scale() const { return forward ? scale : scale / 2; }
};

/// How far some filters extend, in pixels.
struct Extent {
  int radius = 0;  ///< of the widest filter
  int reach = 1;   ///< of the widest filter and the difference under it
};

/// The heights around one row after another, for differences that start `extent.radius` columns left of the area.
class HeightWindow {
 public:
  HeightWindow(const SlopeSource& source, Extent extent, bool forward);

  [[nodiscard]] static size_t scratch_bytes(const Footprint& footprint, Extent extent, int width);

  /// Row `y`, to the right and up; valid until the next call. Any order will do, but the next row costs least.
  [[nodiscard]] std::array<DifferenceLine, 2> lines_at(int y);

 private:
  void read_row(int y);

  const SlopeSource& source_;
  Extent extent_;
  bool forward_;
  int margin_;  ///< columns of heights to the left of the area
  PaddedRows padded_;
  Rows<double> heights_;
  int next_row_;  ///< the three before it are in `heights_`
};

// A difference is split at `limit`. Floats get the part up to it, and doubles the rest, which is mostly 0.

/// Returns false if a difference is unknown, or is a float and reaches the limit; `out` is then of no use.
[[nodiscard]] bool plain_differences(const DifferenceLine& line, float limit, int count, float* out);
[[nodiscard]] bool plain_differences(const DifferenceLine& line, float limit, int count, double* out);

struct Irregularities {
  bool holes = false;    ///< some weight is 0
  bool clamped = false;  ///< some float reached the limit
};

/// For any line. An unknown difference is 0 with weight 0; the others have weight 1.
[[nodiscard]] Irregularities irregular_differences(const DifferenceLine& line, float limit, int count, float* out,
                                                   float* weights);
[[nodiscard]] Irregularities irregular_differences(const DifferenceLine& line, float limit, int count, double* out,
                                                   double* weights);

}  // namespace normbake
