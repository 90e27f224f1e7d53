#pragma once

#include <algorithm>
#include <vector>

#include "normbake/kernel.h"

namespace normbake {

/// Columns [begin, end) of an area.
struct Columns {
  int begin;
  int end;
};

/// The slope at a nodata pixel is never used, so filters pass over the sea. `has_data(x)` tells of the `kRowSlack`
/// columns from x. Stretches that would be no more than `gap` columns apart are joined.
template <class HasData>
[[nodiscard]] std::vector<Columns> stretches_with_data(int width, int gap, const HasData& has_data) {
  std::vector<Columns> stretches;
  for (int x = 0; x < width; x += kRowSlack) {
    if (!has_data(x)) continue;
    const int end = std::min(x + kRowSlack, width);
    if (stretches.empty() || x - stretches.back().end > gap) stretches.push_back({.begin = x, .end = end});
    stretches.back().end = end;
  }
  return stretches;
}

}  // namespace normbake
