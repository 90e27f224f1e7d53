#pragma once

#include <functional>
#include <vector>

#include "core/rows.h"

namespace normbake {

/// Each level halves the one before, rounding down, until 1x1.
[[nodiscard]] Size mip_size(Size base, int level);
[[nodiscard]] int mip_level_count(Size base);

/// Rows of mask-weighted sums: the unquantised, unnormalised vectors that mip levels are averaged from.
class SumRows {
 public:
  static constexpr int kPlanes = 5;  // x, y, z and value, each times the weight; the weight

  SumRows() = default;
  SumRows(int width, int count) : width_(width), planes_(width, count * kPlanes) {}

  [[nodiscard]] static size_t bytes(int width, int count) { return Rows<float>::bytes(width, count * kPlanes); }

  [[nodiscard]] bool empty() const { return planes_.empty(); }
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] float* plane(int row, int k) const { return planes_[row * kPlanes + k]; }

  /// Stores a row of the base level at half its width. `scratch` is one row of the base level's width.
  void store_halved(int row, const NormalRow& normals, const SumRows& scratch) const;
  /// Turns `row` into unit vectors, in place. Vectors that cancel give the flat normal.
  [[nodiscard]] NormalRow normalise(int row) const;

 private:
  int width_ = 0;
  Rows<float> planes_;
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
  MipChain(Size base, int band_rows);

  /// Takes the base level's next row, from `SumRows::store_halved`, and appends the bands that it completes.
  void push(const SumRows& halved, int row, std::vector<MipBand>& finished);

 private:
  struct Level {
    Size size;
    int source_height = 0;
    int pushed = 0;
    SumRows halved;  ///< one row of the level above, at this level's width
    MipBand band;
  };

  void push(size_t index, const SumRows& halved, int row, std::vector<MipBand>& finished);

  int band_rows_;
  std::vector<Level> levels_;
};

}  // namespace normbake
