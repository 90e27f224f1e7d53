#pragma once

#include <array>
#include <functional>
#include <vector>

#include "core/kernels/slope_filter.h"
#include "core/padded_rows.h"
#include "core/rows.h"

namespace normbake {

/// How a row's differences from left to right are taken. Only a sphere needs more than the default.
struct RowDifference {
  int reach = 1;       ///< columns to each side
  double scale = 1;    ///< applied to the mean change over `reach` columns
  int row_offset = 0;  ///< -1 or 1: the neighbouring row stands in
};

/// Change of value for one pixel to the right and one pixel up, smoothed. Finite everywhere, but of no meaning at
/// nodata.
struct SlopeRow {
  const float* right;
  const float* up;
  const float* value;  ///< NaN at nodata
};

/// Streams the slopes of an area from top to bottom, for the kernels that start from heights.
///
/// Values are differenced first and the differences smoothed, since smoothed heights would lose the small
/// steps. Beside nodata a difference is one-sided, or else has weight 0, and the smoothed differences are
/// divided by the smoothed weights. That ratio is exactly 1 away from nodata, where it is skipped.
class NarrowRows {
 public:
  using DifferenceAt = std::function<RowDifference(int row)>;

  /// `footprint.columns` is at least the filter's reach less one, plus the widest `RowDifference::reach`.
  NarrowRows(const SlopeFilter& filter, RowReader& surface, Size size, const Footprint& footprint, const Rect& area,
             DifferenceAt difference_at);

  [[nodiscard]] static size_t scratch_bytes(const SlopeFilter& filter, const Footprint& footprint, int width);

  /// The next row of the area, valid until the following call.
  [[nodiscard]] SlopeRow next();

 private:
  /// The differences in one direction, as a ring of rows that start `radius` columns left of the area.
  struct Direction {
    Rows<float> differences;
    Rows<float> weights;          ///< allocated at the first nodata
    std::vector<bool> has_holes;  ///< by ring position; otherwise that row's weights are all 1 and not stored
    Rows<float> slopes;           ///< one group of finished rows
  };

  struct Stretch {
    int begin;
    int end;
  };

  [[nodiscard]] int ring_position(int y) const { return (y - area_.y + filter_.radius) % ring_; }
  void difference_row(int y);
  void difference(Direction& direction, int y, const std::array<const double*, 3>& line, bool forward, double scale);
  /// The slope at a nodata pixel is never used, so a wide filter passes over the sea.
  void find_stretches_with_data();
  void smooth_group(Direction& direction, bool vertical_is_across, int rows);
  /// Filters `rows` rows; `window_` points at their inputs. Writes `out[0..rows)`.
  void filter(const Taps& vertical, const Taps& horizontal, int rows, const Rows<float>& out);

  void filter_down(const Taps& taps, int rows, int begin, int end);
  void filter_across(const Taps& taps, const float* in, int count, float* out);

  const SlopeFilter& filter_;
  Rect area_;
  int margin_;  ///< columns of heights to the left of the area
  int span_;    ///< columns of differences
  int group_;   ///< rows smoothed together, while their inputs are in cache
  int ring_;
  PaddedRows padded_;
  DifferenceAt difference_at_;
  Rows<double> heights_;
  Rows<float> values_;
  Rows<float> ones_;
  Rows<float> half_filtered_;

  Rows<float> level_slopes_;
  Rows<float> level_weights_;
  std::array<Direction, 2> directions_;  // right, up
  std::vector<Stretch> stretches_;       ///< the columns that this group needs
  std::vector<const float*> window_;
  std::vector<const float*> columns_;
  int next_height_;
  int next_difference_;
  int group_begin_;
  int group_end_;
  int next_row_;
};

}  // namespace normbake
