#pragma once

#include <optional>
#include <vector>

#include "core/kernels/block_rows.h"
#include "core/kernels/narrow_rows.h"
#include "core/kernels/steep_rows.h"

namespace normbake {

/// Streams the slopes of an area from top to bottom, for the kernels that start from heights.
///
/// Values are differenced first and the differences smoothed, since smoothed heights would lose the small
/// steps. Beside nodata a difference is one-sided, or else has weight 0, and the smoothed differences are
/// divided by the smoothed weights. The slopes are a sum of three parts: the narrow levels of detail, the wide ones,
/// and whatever was too steep for either.
class SlopeRows {
 public:
  SlopeRows(const SlopeFilter& filter, SlopeSource source);
  SlopeRows(const SlopeRows&) = delete;
  SlopeRows& operator=(const SlopeRows&) = delete;

  [[nodiscard]] static size_t scratch_bytes(const SlopeFilter& filter, const Footprint& footprint, int width);

  /// The next row of the area, valid until the following call.
  [[nodiscard]] SlopeRow next();

 private:
  const SlopeFilter& filter_;
  SlopeSource source_;
  NarrowRows narrow_;
  std::vector<BlockRows<float>> wide_;
  std::optional<SteepRows> steep_;  ///< made at the first steep difference
  Rows<float> sums_;                ///< right and up
  int next_row_;
};

}  // namespace normbake
