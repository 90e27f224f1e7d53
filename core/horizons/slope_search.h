#pragma once

#include <array>
#include <memory>
#include <vector>

#include "core/horizons/tier_rows.h"

namespace normbake {

/// The horizons of a few neighbouring pixels of a row.
struct HorizonSlopes {
  static constexpr int kPixels = 128;
  /// In each direction, the rise in the search's heights for one pixel of distance. With room for a vector's overrun.
  alignas(64) std::array<std::array<float, kPixels + kRowSlack / 4>, kDirections> slopes{};
};

/// Streams the horizons of an area. Each pixel searches its nearest distances, and takes the rest from the tiers.
class SlopeSearch {
 public:
  /// `area` is counted from the source's anchor.
  SlopeSearch(const SearchPattern& pattern, const SearchSource& source, const Rect& area);

  [[nodiscard]] static size_t scratch_bytes(const SearchPattern& pattern, const HeightRecipe& recipe, Size area);

  /// The area's first column, or the one before it.
  [[nodiscard]] int first_column() const { return first_column_; }
  /// Moves to the area's next row.
  void start_row(int y);
  /// For `count` pixels, from an even `offset` after the first column. A void's own slopes are finite, and mean
  /// nothing.
  void find(int offset, int count, HorizonSlopes& out) const;

  /// One height of a ray, for the left and for the right pixel of each pair in the row.
  struct Sample {
    const float* left;
    const float* right;
  };

 private:
  const SearchPattern& pattern_;
  int first_column_;
  std::vector<std::unique_ptr<HeightFeed>> feeds_;
  std::vector<std::unique_ptr<TierRows>> tiers_;  ///< the farthest first
  std::vector<Sample> samples_;                   ///< the pixels' own, then those of all near rays, in their order
  std::array<PointsAround, kDirections> far_{};
};

}  // namespace normbake
