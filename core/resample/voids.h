#pragma once

#include <span>

#include "normbake/plane.h"

namespace normbake {

[[nodiscard]] bool has_voids(std::span<const double> samples);

/// How far beyond a void its continuation reads, for each sample of `reach`.
inline constexpr int kContinuationSpan = 3;

/// Continues the surface `reach` samples into its voids, so that a filter at their rim sees slopes and curvature go on.
/// The remaining voids become 0.
void continue_into_voids(std::span<double> samples, Size size, Size reach);

/// The mean of each `factor` x `factor` samples, from `factor` rows that lie one after the other. Where up to half are
/// void, it is the middle of the plane that fits the others; where more are, it is void. `factor` is at least 3.
void reduce_rows(std::span<const double> rows, int factor, std::span<double> out);

}  // namespace normbake
