#pragma once

#include <vector>

#include "core/horizons/blurred_heights.h"
#include "core/horizons/pattern.h"
#include "core/horizons/phased_rows.h"

namespace normbake {

/// What one search takes its heights from.
struct SearchSource {
  const HeightRecipe& recipe;
  double gain;  ///< turns values into the search's heights
  RowReader& surface;
  Offset anchor;  ///< the pixel of the surface that is the search's (0, 0), where all its grids have a node
};

/// One pass over the rows around an area, which fills some windows, each at its own pitch.
class HeightFeed {
 public:
  struct Layout {
    Rect read;  ///< in pixels. What the windows show beyond it is finite, and means nothing
    std::vector<PhasedRows::Layout> windows;  ///< the coarsest last

    /// The columns that all windows are cut from, in pixels.
    [[nodiscard]] int first_column() const;
    [[nodiscard]] int columns() const;
  };

  HeightFeed(const SearchSource& source, const Layout& layout);

  [[nodiscard]] static size_t scratch_bytes(const HeightRecipe& recipe, const Layout& layout);

  [[nodiscard]] const PhasedRows& window(size_t index) const { return windows_[index]; }
  /// Reads on until every sample that depends on no later row of pixels than `y` is in its window.
  void read_through(int y);

 private:
  void pass_on(int y);

  double gain_;
  int anchor_row_;
  Rect read_;
  int first_column_;
  int columns_;
  int next_row_;
  BlurredHeights heights_;
  Rows<double> values_;
  std::vector<Rows<float>> pyramid_;  ///< the last three rows at each pitch: 1, 2, 4...
  Rows<float> halved_down_;
  std::vector<PhasedRows> windows_;
};

}  // namespace normbake
