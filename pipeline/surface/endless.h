#pragma once

#include "pipeline/geo/tile_layout.h"
#include "pipeline/surface/source.h"

namespace normbake {

/// A source continued without end: round the world and over the poles where it is a map of those, else by voids.
class Endless {
 public:
  /// `period`: the columns in one turn round the world, or 0.
  Endless(const TileLayout& layout, int period);

  /// Fills `out` from any row and column.
  void read(RowReader& source, int x, int y, std::span<double> out) const;
  /// The parts of the source that any area shows. They may overlap.
  [[nodiscard]] std::vector<Rect> parts_of(const Rect& area) const;

 private:
  /// Calls `visit(offset, first, count)` for the source's columns among [x, x + width).
  template <class Visit>
  void visit_columns(int x, int width, const Visit& visit) const;

  Size size_;
  int period_;
  /// Row y beyond that pole is row `mirror - y`, half a turn away.
  std::optional<int> north_mirror_;
  std::optional<int> south_mirror_;
};

}  // namespace normbake
