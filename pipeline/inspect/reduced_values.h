#pragma once

#include "pipeline/inspect/reduced_normals.h"
#include "pipeline/inspect/value_pass.h"

namespace normbake {

/// The pixels of one value under one pixel of the preview.
struct ValueCell {
  double mean = kNodata;  ///< of those that are no voids
  float coverage = 0;     ///< their share
  float agreement = 1;    ///< of directions: 0 if they cancel out
};

struct ReducedValues {
  Size size;
  std::vector<ValueCell> cells = std::vector<ValueCell>(size.pixels());

  [[nodiscard]] const ValueCell& at(int x, int y) const { return cells[static_cast<size_t>(y) * size.width + x]; }
};

/// One for each channel. Values on a circle are averaged as directions.
[[nodiscard]] std::vector<ReducedValues> reduce_values(const ValueSet& set, int longest_side,
                                                       const InspectOptions& options);

}  // namespace normbake
