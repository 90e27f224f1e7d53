#pragma once

#include <array>

#include "core/horizons/slope_search.h"
#include "normbake/planar.h"

namespace normbake {

/// What one of the search's directions is on the ground.
struct Bearing {
  float east;
  float north;
  float steepness;  ///< the true slope for a `HorizonSlopes` of 1
  float share;      ///< of the whole turn; they differ where pixels are not square
};
using Bearings = std::array<Bearing, kDirections>;

/// `height_unit` is a height of 1 in the search, in the ground's unit.
[[nodiscard]] Bearings bearings_on(const GroundScale& ground, double height_unit);

/// Some pixels of a row, with one set of bearings.
struct SkyRun {
  const HorizonSlopes& horizons;
  int first_horizon;  ///< that of the first pixel
  int begin;          ///< in the row of normals and in the output
  int end;
};

/// Integrates the sky above the horizons. `out` is the occlusion, then X, Y and Z of the bent normal or three nulls.
/// Up to a vector more is written after the run.
void integrate_sky(const SkyRun& run, const Bearings& bearings, const NormalRow& normals,
                   const std::array<float*, 4>& out);

}  // namespace normbake
