#pragma once

#include <vector>

#include "core/planes.h"

namespace normbake {

/// Each level halves the one before, rounding down, until 1x1.
[[nodiscard]] Size mip_size(Size base, int level);
[[nodiscard]] int mip_level_count(Size base);

/// Rows of some planes as mask-weighted sums: the unquantised, unnormalised values that mip levels are averaged from.
/// A pixel's first sum is the weight. Each component of each plane but the mask follows, times the weight.
class SumRows {
 public:
  SumRows() = default;
  /// The rule of each plane is `direction`, `masked_mean` or `coverage`. The mask is carried in any case.
  SumRows(const Planes& planes, int width, int count);

  [[nodiscard]] static size_t bytes(const Planes& planes, int width, int count);

  [[nodiscard]] bool empty() const { return sums_.empty(); }
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int sums_per_pixel() const { return sums_per_pixel_; }
  [[nodiscard]] float* sums(int row, int index) const { return sums_[row * sums_per_pixel_ + index]; }

  /// Stores a row of the base level at half its width. `scratch` is one row of the base level's width.
  void store_halved(int row, const PlaneRow& base, const SumRows& scratch) const;
  /// Turns `row` into planes again, in place, each by its rule. Directions that cancel become (0, 0, 1).
  [[nodiscard]] PlaneRow resolve(int row) const;

 private:
  Planes weighted_;  ///< all but the mask
  int width_ = 0;
  int sums_per_pixel_ = 0;
  Rows<float> sums_;
};

/// Some finished rows of a mip level.
struct MipBand {
  int level = 0;
  int first_row = 0;
  int rows = 0;
  SumRows sums;
};

/// Makes every mip level from a stream of rows, holding one band of each. Each pixel is the mean of the area
/// that it covers, so odd sizes do not shift the picture.
class MipChain {
 public:
  /// `planes` are as for `SumRows`.
  MipChain(Planes planes, Size base, int band_rows);

  /// Takes the base level's next row, from `SumRows::store_halved`, and appends the bands that it completes.
  void push(const SumRows& halved, int row, std::vector<MipBand>& finished);

 private:
  struct Level {
    Size size;
    int source_height = 0;  ///< of the level above
    int pushed = 0;         ///< rows of the level above
    SumRows halved;         ///< one row of the level above, at this level's width
    MipBand band;
  };

  void push(size_t index, const SumRows& halved, int row, std::vector<MipBand>& finished);
  /// Passes a level's newest row on to the next level, and its band to `finished` if that is full.
  void complete_row(size_t index, std::vector<MipBand>& finished);

  Planes planes_;
  int band_rows_;
  std::vector<Level> levels_;
};

}  // namespace normbake
