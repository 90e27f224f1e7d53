#pragma once

#include <array>
#include <vector>

#include "core/kernels/slope_filter.h"
#include "core/kernels/stretches.h"
#include "core/rows.h"

namespace normbake {

/// Change of value for one pixel to the right and one pixel up, smoothed. Finite everywhere, but of no meaning at
/// nodata.
struct SlopeRow {
  const float* right;
  const float* up;
  const float* value;  ///< NaN at nodata
};

/// Streams the narrow levels' share of an area's slopes from top to bottom, tap by tap in float.
/// Away from nodata the smoothed weights are exactly 1, and are skipped.
class NarrowRows {
 public:
  NarrowRows(const SlopeFilter& filter, const SlopeSource& source);

  [[nodiscard]] static size_t scratch_bytes(const SlopeFilter& filter, const Footprint& footprint, int width);

  /// The next row of the area, valid until the following call.
  [[nodiscard]] SlopeRow next();
  /// That row lacks no part of a difference beyond the filter's `limits`, unless it lies above this one.
  [[nodiscard]] int clamped_until() const { return clamped_until_; }

 private:
  /// The differences in one direction, as a ring of rows that start `radius` columns left of the area.
  struct Direction {
    Rows<float> differences;
    Rows<float> weights;          ///< allocated at the first nodata
    std::vector<bool> has_holes;  ///< by ring position; otherwise that row's weights are all 1 and not stored
    Rows<float> slopes;           ///< one group of finished rows
  };

  [[nodiscard]] int ring_position(int y) const { return (y - area_.y + radius_) % ring_; }
  void difference_row(int y);
  void difference(Direction& direction, int y, const DifferenceLine& line, float limit);
  void find_stretches_with_data();
  void smooth_group(Direction& direction, bool vertical_is_across, int rows);
  /// Filters `rows` rows; `window_` points at their inputs. Writes `out[0..rows)`.
  void filter(const Taps& vertical, const Taps& horizontal, int rows, const Rows<float>& out);

  void filter_down(const Taps& taps, int rows, int begin, int end);
  void filter_across(const Taps& taps, const float* in, int count, float* out);

  const SlopeFilter& filter_;
  Rect area_;
  int radius_;
  int span_;   ///< columns of differences
  int group_;  ///< rows smoothed together, while their inputs are in cache
  int ring_;
  HeightWindow heights_;
  Rows<float> values_;
  Rows<float> ones_;
  Rows<float> half_filtered_;

  Rows<float> level_slopes_;
  Rows<float> level_weights_;
  std::array<Direction, 2> directions_;  // right, up
  std::vector<Columns> stretches_;       ///< the columns that this group needs
  std::vector<const float*> window_;
  std::vector<const float*> columns_;
  int next_difference_;
  int group_begin_;
  int group_end_;
  int next_row_;
  int clamped_until_;
};

}  // namespace normbake
