#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "core/resample/filter.h"
#include "pipeline/geo/output_grid.h"
#include "pipeline/geo/projection.h"

namespace normbake {

/// A square of output pixels, over which polynomials say where each lies in the source.
struct Cell {
  struct Axis {
    Bicubic centre;
    Bicubic ratio;  ///< samples from one pixel to the next
    AxisFilter filter;
  };

  Rect area;
  Axis x;
  Axis y;

  /// From column `column` on. Both are the output's.
  [[nodiscard]] RowPath path_of(int column, int row) const;
  /// Holds the centres of the pixels in `part` of `area`.
  [[nodiscard]] GridExtent centres_of(const Rect& part) const;
};

/// How a source is resampled.
struct Sampling {
  double ratio = 1;   ///< about how many of its pixels lie between two of the output, along the axis that has fewer
  int reduction = 1;  ///< a sample of the filter is the mean of so many pixels a side, which keeps its boxes small
  Curve across = Curve::lagrange;
  Curve down = Curve::lagrange;

  [[nodiscard]] static Sampling of(const TileLayout& source, const OutputGrid& grid);
};

/// Where the pixels of an output grid lie in a source. PROJ gives a few points of each cell, and a cell is split until
/// its polynomials are exact enough for slopes: down to single pixels, around a pole. Cells are fixed on the grid's
/// anchor, so no pixel depends on who asks for what. Any thread may ask.
class Lattice {
 public:
  using Visitor = std::function<void(const Cell& cell, const Rect& part)>;

  /// The source shows only within `reach` of the grid. Up to `most_cells` are remembered.
  Lattice(const OutputGrid& grid, const Rect& reach, const TileLayout& source, size_t most_cells);

  [[nodiscard]] const Sampling& sampling() const { return sampling_; }
  /// Visits the cells in `area`, with their part of it. Pixels that have no place in the source have none.
  void visit(const Rect& area, const Visitor& visit) const;
  /// The source's columns in one turn round the world, if that is a whole number; else 0.
  [[nodiscard]] int period() const { return period_; }

 private:
  struct Spot;
  using Cells = std::vector<Cell>;

  [[nodiscard]] std::shared_ptr<const Cells> cells_of(const Rect& square) const;
  void fit(const Rect& square, Cells& cells) const;
  /// Of points in the output's pixels.
  [[nodiscard]] std::vector<Spot> spots_of(const Points& points) const;
  [[nodiscard]] Cell cell_through(const Rect& square, std::span<const Spot> nodes) const;

  const OutputGrid& grid_;
  Rect reach_;
  Georeference source_;
  Size source_size_;
  Sampling sampling_;
  size_t most_cells_;
  std::optional<double> turn_;  ///< in the source's columns
  int period_ = 0;
  bool has_outline_ = false;  ///< beyond which PROJ may repeat the world
  mutable std::mutex mutex_;
  mutable std::map<std::array<int, 2>, std::shared_ptr<const Cells>> squares_;
  mutable size_t cell_count_ = 0;
};

}  // namespace normbake
