#pragma once

#include <utility>
#include <vector>

#include "core/mips/narrowing.h"
#include "core/planes.h"

namespace normbake {

/// Each level halves the one before, rounding down, until 1x1.
[[nodiscard]] Size mip_size(Size base, int level);
[[nodiscard]] int mip_level_count(Size base);

/// The levels that are made from the rows of a bake.
struct Reduction {
  Size source;                         ///< of the bake
  Size base = source;                  ///< of level 0; no larger than the source
  int levels = mip_level_count(base);  ///< with level 0

  /// Level 0 is the bake's own rows, unless it is smaller.
  [[nodiscard]] int first_level() const { return base == source ? 1 : 0; }
  [[nodiscard]] bool has_work() const { return first_level() < levels; }
  [[nodiscard]] int first_width() const { return mip_size(base, first_level()).width; }
  bool operator==(const Reduction&) const = default;
};

/// The weight of a masked-out pixel: nothing beside a real one, yet a wholly masked area keeps its own normals.
inline constexpr float kLeastWeight = 0x1p-80F;

/// Rows of some planes as mask-weighted sums: the unquantised, unnormalised values that mip levels are averaged from.
/// A pixel's first sum is the weight. Each component of each plane but the mask follows, times the weight.
class SumRows {
 public:
  SumRows() = default;
  /// The rule of each plane is `direction`, a mean or `coverage`. The mask is carried in any case.
  SumRows(const Planes& planes, int width, int count);

  [[nodiscard]] static size_t bytes(const Planes& planes, int width, int count);

  [[nodiscard]] bool empty() const { return sums_.empty(); }
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int sums_per_pixel() const { return sums_per_pixel_; }
  [[nodiscard]] float* sums(int row, int index) const { return sums_[row * sums_per_pixel_ + index]; }

  /// Stores a row of a bake of this width.
  void store(int row, const PlaneRow& base) const;
  /// Stores a row of a bake, narrowed to this width. `scratch` is one row of the bake's width.
  void store(int row, const PlaneRow& base, const Narrowing& narrowing, const SumRows& scratch) const;
  /// Gives the sums of `pixel` to those that have less weight than a bake gives even a void.
  void fill_gaps(int row, const SumRows& pixel) const;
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

/// Makes the levels of a `Reduction` from a stream of rows, holding one band of each. Each pixel is the mean of the
/// area that it covers, so odd sizes do not shift the picture.
class MipChain {
 public:
  /// `planes` are as for `SumRows`.
  MipChain(Planes planes, const Reduction& reduction, int band_rows)
      : MipChain(std::move(planes), reduction, band_rows, Rect::of(reduction.source)) {}
  /// Makes only the bands beneath `stripe`, to the bit as the whole would. The stripe is whole bands of the last level,
  /// and the reduction only halves. It takes the stripe's rows, and `rows_below` more as far as there are any.
  MipChain(Planes planes, const Reduction& reduction, int band_rows, const Rect& stripe);

  /// Where a height is odd, a row of the next level reaches into a third row.
  [[nodiscard]] static int rows_below(const Reduction& reduction) { return (1 << (reduction.levels - 1)) - 1; }

  /// Takes the bake's next row, stored at `Reduction::first_width`, and appends the bands that it completes.
  void push(const SumRows& narrowed, int row, std::vector<MipBand>& finished);

 private:
  struct Level {
    Size size;
    int source_height = 0;  ///< of the level above
    int pushed = 0;         ///< rows of the level above
    int end_row = 0;        ///< of the stripe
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
