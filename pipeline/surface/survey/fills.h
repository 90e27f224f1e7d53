#pragma once

#include "pipeline/surface/source.h"

namespace normbake {

/// Floats beyond this are no heights of any planet. Programs fill voids with 1e10, 1e30 or the largest float.
inline constexpr double kLargestHeight = 1e9;

/// Whether programs fill voids with this stored value.
[[nodiscard]] bool may_be_fill(double value);

/// In stored values.
struct FillScale {
  double gap = 500;      ///< no other height lies this near to a fill
  double cliff = 0;      ///< a step between neighbours that no coast has
  bool has_sea = false;  ///< whether heights like 0 may be fills too
};

/// One file's `stored` values with `map` applied, and with nodata for the fills that its header does not declare.
/// Each window of a fixed grid is judged by itself, as it is first read, so no verdict depends on who reads what.
[[nodiscard]] SourcePtr without_fills(SourcePtr stored, const FillScale& scale, const ValueMap& map);

}  // namespace normbake
