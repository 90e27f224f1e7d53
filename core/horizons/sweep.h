#pragma once

#include <array>
#include <span>

#include "core/horizons/pattern.h"

namespace normbake {

/// For each node of a row, the point that makes its horizon in one direction.
struct HorizonPoints {
  float* heights;
  float* distances;  ///< in pixels
};

/// The horizon points of the two rows of nodes around a row of a grid twice as fine.
struct PointsAround {
  HorizonPoints nearer;
  HorizonPoints other;
};

/// For each node of a row, the mean of the heights around it, from which its rays look.
struct Viewpoints {
  float* heights;
  float* voids;  ///< the weight of the voids that the mean leaves out
};

/// One sample for each node of a row.
struct WeightedLine {
  const float* heights;
  float weight;
};

void find_viewpoints(std::span<const WeightedLine> lines, int count, const Viewpoints& out);

/// The work on one row of nodes in one direction.
struct Sweep {
  std::span<const Crossing> crossings;
  const float* const* samples;  ///< for each crossing, those of all the first node's rays: one more than the rays
  int rays;
  const float* positions;  ///< how far each ray starts on the way from its node to the next: 0..1
  bool upright;            ///< the rays start along the row, rather than down to the next one
  Viewpoints own;
  Viewpoints next;        ///< of the nodes on the other side of the rays
  HorizonPoints carried;  ///< what the rays before a node add to its point; kept from row to row
  HorizonPoints out;
  const PointsAround* farther;         ///< of the next tier, or null
  std::span<const float* const> runs;  ///< of the heights, for this sweep to prefetch on behalf of all
};

void sweep_row(const std::array<Sweep, kDirections>& sweeps, int width);

}  // namespace normbake
