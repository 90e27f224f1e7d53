#pragma once

#include <memory>
#include <vector>

#include "core/padded_rows.h"
#include "normbake/stencil.h"

namespace normbake {

/// A surface, continued past its borders, with the levels of detail that its slopes have.
struct HeightRecipe {
  Size size;
  Edges edges;
  std::vector<DetailLevel> levels;  ///< their weights are positive and sum to 1

  /// How far the blurs read around a pixel.
  [[nodiscard]] int reach() const;
};

/// Streams the weighted mean of the blurs of some columns. Voids stay voids, and a plane stays a plane beside them.
class BlurredHeights {
 public:
  /// The columns overlap the surface.
  BlurredHeights(const HeightRecipe& recipe, RowReader& surface, int first_column, int columns);
  ~BlurredHeights();

  [[nodiscard]] static size_t scratch_bytes(const HeightRecipe& recipe, int columns);

  /// `y` is the row after the one before. `out` has `kRowSlack` to spare.
  void read(int y, double* out);

 private:
  class Blur;

  PaddedRows padded_;
  int columns_;
  std::vector<std::unique_ptr<Blur>> blurs_;
  std::vector<double> change_;
};

}  // namespace normbake
