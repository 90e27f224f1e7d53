#pragma once

#include <array>
#include <vector>

#include "core/horizons/height_feed.h"
#include "core/horizons/sweep.h"

namespace normbake {

/// Streams the horizon points of one tier's nodes, over its own distances and all farther ones.
///
/// Parallel rays start from every sample between two nodes and meet every row or column, so nothing thin is missed.
/// A node takes the weighted mean of the points that the rays on its two sides find. That widens a lone peak to about
/// the gap between two directions, which would otherwise show as a star. A mean of points on a plane or on the edge of
/// a straight wall lies on it too, so these stay exact, and so they do when a finer grid interpolates.
class TierRows {
 public:
  /// `nodes` has an odd `x`, and its first column means nothing. `window` is one of `feed`'s. `farther` may be null.
  TierRows(const Tier& tier, const Rect& nodes, HeightFeed& feed, const PhasedRows& window, TierRows* farther);

  [[nodiscard]] static size_t scratch_bytes(const Tier& tier, int width);

  /// For row `y` of the grid that is twice as fine, from its odd column `x`. `y` never decreases.
  [[nodiscard]] std::array<PointsAround, kDirections> around(int x, int y);

 private:
  void make_row(int row);
  void make_viewpoints(int row);
  void aim_rays(int row);
  /// Every run of the window that the rays of a row of nodes meet, from the rightmost sample of its first node.
  [[nodiscard]] std::vector<const float*> runs_around(int row) const;
  [[nodiscard]] HorizonPoints points_of(int row, int direction, int column) const;
  [[nodiscard]] Viewpoints viewpoints_of(int row, int column) const;

  const Tier& tier_;
  Rect nodes_;
  HeightFeed& feed_;
  const PhasedRows& window_;
  TierRows* farther_;
  int next_row_;
  Rows<float> viewpoints_;  ///< two rows of `Viewpoints`
  Rows<float> points_;      ///< two rows of `HorizonPoints` in every direction
  Rows<float> carried_;
  std::array<float, kMostRays> positions_{};
  std::array<std::vector<const float*>, kDirections> samples_;
};

}  // namespace normbake
