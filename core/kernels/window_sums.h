#pragma once

#include <cstdint>
#include <vector>

#include "core/rows.h"
#include "normbake/centroid.h"

namespace normbake {

/// The last column offset inside the window, for each row offset from 0 to the radius.
[[nodiscard]] std::vector<int> window_half_widths(Window window, int radius);

/// Sums the offsets of the solid pixels in a window that slides down a strip of rows, exactly.
///
/// A square's sums come from running sums, at a cost that does not depend on the radius. A disc's come from
/// one difference of prefix sums for each of its rows and columns, and only where the square around it holds
/// both solid and void.
class WindowSums {
 public:
  /// Rows have `width` pixels and `radius` more on each side.
  WindowSums(Window window, int radius, int width);

  [[nodiscard]] static size_t bytes(int radius, int width);

  /// Where the next row's pixels go: 1 for solid, 0 for void. Call `push` once it is filled.
  [[nodiscard]] uint8_t* next_row() const { return solid_.ring(pushed_); }
  void push();

  /// The row `dy` below the window's centre, from its first unpadded pixel. Needs 2 radius + 1 pushes.
  [[nodiscard]] const uint8_t* solid(int dy) const { return solid_.ring(pushed_ - 1 - radius_ + dy) + radius_; }
  /// For each pixel of the centre row, the sums of dx and of dy (downwards) over its window's solid pixels.
  void sum_offsets(int32_t* sum_x, int32_t* sum_y);

 private:
  Window window_;
  int radius_;
  int width_;
  int span_;
  int pushed_ = 0;
  std::vector<int> half_widths_;
  Rows<uint8_t> solid_;
  Rows<int32_t> column_sums_;     ///< over the window's rows: solid pixels, and their dy
  Rows<uint32_t> square_prefix_;  ///< prefix sums of those along the row; they may wrap around
  Rows<uint16_t> row_prefix_;     ///< solid pixels to the left; only differences count, so they may wrap too
  Rows<uint16_t> column_prefix_;  ///< solid pixels above
};

}  // namespace normbake
