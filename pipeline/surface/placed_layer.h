#pragma once

#include "pipeline/geo/lattice.h"
#include "pipeline/surface/endless.h"
#include "pipeline/surface/mosaic.h"

namespace normbake {

/// A layer as the output grid sees it: which of its pixels each area needs.
class PlacedLayer {
 public:
  /// `extents` are those of its tiles on the anchor of `grid`, which outlives it. It is one of `count` layers.
  PlacedLayer(TileLayer layer, const OutputGrid& grid, std::span<const GridExtent> extents, size_t count);

  [[nodiscard]] const TileLayer& layer() const { return layer_; }
  [[nodiscard]] const TileIndex& index() const { return index_; }
  [[nodiscard]] const Endless& endless() const { return endless_; }
  /// The layer's column and row at the grid's corner, if its pixels are the grid's and so are not resampled.
  [[nodiscard]] const std::optional<std::array<int, 2>>& offset() const { return offset_; }
  [[nodiscard]] const Sampling& sampling() const { return lattice_.sampling(); }

  /// Visits pieces of `area` so small that their samples make a compact window, if that holds any tile.
  void visit_pieces(const Rect& area, const Lattice::Visitor& visit) const;
  /// The samples that the filter takes in for a piece.
  [[nodiscard]] static Rect taps_of(const Cell& cell, const Rect& piece);
  /// How far beyond the data the taps of a pixel with any data may lie.
  [[nodiscard]] static Size reach_of(const Cell& cell);
  /// `taps_of`, with all that continuing the data that far may read.
  [[nodiscard]] static Rect surroundings_of(const Cell& cell, const Rect& piece);

  /// The parts of the layer that the pixels of `area` depend on. They may overlap.
  [[nodiscard]] std::vector<Rect> parts_for(const Rect& area) const;
  /// Whether a tile may show in `area`.
  [[nodiscard]] bool shows_in(const Rect& area) const;
  /// Whether tiles surely lie under all of `area`.
  [[nodiscard]] bool covers(const Rect& area) const;
  /// What shapes the pixels of `area` besides the tiles' content.
  [[nodiscard]] std::string fingerprint(const Rect& area) const;

 private:
  void split(const Cell& cell, const Rect& piece, const Lattice::Visitor& visit) const;
  [[nodiscard]] std::vector<Rect> parts_under(const Rect& samples) const;
  [[nodiscard]] bool has_tile_in(std::span<const Rect> parts) const;

  TileLayer layer_;
  TileIndex index_;
  Rect reach_;  ///< of the grid: it shows nowhere else

  Lattice lattice_;
  Endless endless_;
  std::optional<std::array<int, 2>> offset_;
};

}  // namespace normbake
