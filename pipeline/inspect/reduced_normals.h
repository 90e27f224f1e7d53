#pragma once

#include "pipeline/inspect/normal_map.h"

namespace normbake {

/// Means over the map's pixels under one pixel of the preview.
using Cell = Shading<float>;

/// From 0 to 1, whatever share of the cell is masked.
[[nodiscard]] inline float light_of(const Cell& cell) { return cell.mask > 0 ? cell.light / cell.mask : 0; }

/// How a map is reduced by a whole factor while it streams.
struct CellGrid {
  CellGrid(Size map, int longest_side)
      : factor(divide_up(std::max(map.width, map.height), longest_side)),
        size{divide_up(map.width, factor), divide_up(map.height, factor)},
        band_rows(divide_up(band_rows_for(map.width, 0), factor) * factor) {}

  int factor;
  Size size;
  int band_rows;  ///< whole cells, so that no two bands add to the same one
};

class ReducedNormals {
 public:
  ReducedNormals(const NormalMap& map, const VectorFormat& undo, int longest_side, const InspectOptions& options);

  [[nodiscard]] Size size() const { return grid_.size; }
  [[nodiscard]] const Cell& at(int x, int y) const { return cells_[static_cast<size_t>(y) * size().width + x]; }
  /// Whether the normals that are not flat lie in the image's plane.
  [[nodiscard]] bool is_two_dimensional() const;

 private:
  /// Fills a row of cells from the sums over `rows` rows of the map, and empties those.
  void move_to_cells(ShadingColumns& columns, int cell_row, int rows);

  CellGrid grid_;
  std::vector<Cell> cells_;
};

}  // namespace normbake
