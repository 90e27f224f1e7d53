#pragma once

#include <span>
#include <vector>

#include "core/samples.h"
#include "pipeline/geo/georeference.h"

namespace normbake {

/// A rectangle in the columns and rows of a grid, with fractions. Empty at first.
struct GridExtent {
  ValueRange columns;
  ValueRange rows;

  [[nodiscard]] bool empty() const { return columns.empty() || rows.empty(); }
  void include(const GridExtent& other) {
    columns.include(other.columns);
    rows.include(other.rows);
  }
  [[nodiscard]] GridExtent clipped(const GridExtent& to) const;
  [[nodiscard]] GridExtent grown(double pixels) const;
  [[nodiscard]] GridExtent moved(double right, double down = 0) const;
  /// The pixels whose centres it holds.
  [[nodiscard]] GridExtent rounded() const;
  /// The squares of `side` pixels that it reaches into by more than a rounding error.
  [[nodiscard]] GridExtent snapped(int side) const;
  /// Of one in whole pixels that fit an int.
  [[nodiscard]] Rect to_rect() const;
  [[nodiscard]] static GridExtent of(const Rect& rect);
};

/// Where an image lies on another grid. Across the date line it is one piece, which passes the world's east end.
[[nodiscard]] GridExtent extent_on(const Georeference& grid, const Georeference& image, Size size);

/// The least that holds all `parts`, which may be moved round the world for that.
[[nodiscard]] GridExtent join_extents(const Georeference& grid, std::span<const GridExtent> parts);

/// The parts of `domain` in which `part` shows, on this or another turn round the world.
[[nodiscard]] std::vector<GridExtent> copies_in(const Georeference& grid, const GridExtent& domain,
                                                const GridExtent& part);

}  // namespace normbake
