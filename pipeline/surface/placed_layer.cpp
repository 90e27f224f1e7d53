#include "pipeline/surface/placed_layer.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "core/resample/voids.h"
#include "pipeline/geo/fineness.h"

namespace normbake {
namespace {

/// Of all layers together; about 10 MB.
constexpr size_t kMostCells = 1 << 14;
/// Of a window, so that it stays in the second cache.
constexpr int64_t kMostSamples = 1 << 15;

Rect reach_on(const OutputGrid& grid, const TileLayout& layout, std::span<const GridExtent> tiles) {
  const auto pixel = pixel_on(grid.anchor, layout);
  GridExtent reach;
  for (const GridExtent& tile : tiles) {
    // An outline bulges between its points, and a sample fades out beyond its own area.
    const double bulge = std::max(tile.columns.length(), tile.rows.length()) / 32;
    const double margin = 2 + bulge + (pixel ? std::ranges::max(*pixel) : 0);
    for (const Rect& area : grid.areas_of(tile.grown(margin))) reach.include(GridExtent::of(area));
  }
  return reach.to_rect();
}

/// So that no sum of coordinates overflows.
Rect to_limited_rect(const GridExtent& extent) {
  const auto limited = [](const ValueRange& range) {
    const auto limit = [](double value) { return std::clamp<double>(value, -(1 << 28), (1 << 30) + (1 << 28)); };
    return ValueRange{limit(range.low), limit(range.high)};
  };
  return GridExtent{limited(extent.columns), limited(extent.rows)}.to_rect();
}

}  // namespace

PlacedLayer::PlacedLayer(TileLayer layer, const OutputGrid& grid, std::span<const GridExtent> extents, size_t count)
    : layer_(std::move(layer)),
      index_(layer_.layout.areas),
      reach_(reach_on(grid, layer_.layout, extents)),

      lattice_(grid, reach_, layer_.layout, std::max<size_t>(kMostCells / count, 256)),
      endless_(layer_.layout, lattice_.period()) {
  const Georeference& place = layer_.layout.georeference.value();
  const auto corner = corner_on_grid(place, layer_.layout.size, grid.anchor);
  if (!corner || reach_.empty()) return;
  double column = grid.corner[0] - (*corner)[0];
  // Unless whole columns lead round the world, only one turn of it is on the grid.
  const std::optional<double> turn = columns_in_turn(place);
  const int period = lattice_.period();
  if (turn && period == 0 &&
      std::max(column + grid.size.width - *turn, layer_.layout.size.width - *turn - column) > 0.5)
    return;
  if (period > 0 && std::abs(column) > period) column = std::fmod(column, period);
  offset_ = {static_cast<int>(column), static_cast<int>(grid.corner[1] - (*corner)[1])};
}

Rect PlacedLayer::taps_of(const Cell& cell, const Rect& piece) {
  constexpr double kRounding = 1e-4;
  const auto taps = [](const ValueRange& centres, const AxisFilter& filter) {
    return ValueRange{std::floor(centres.low - filter.widest / 2 - kRounding) - filter.lead(),
                      std::floor(centres.high - 0.5 + kRounding) - filter.lead() + filter.taps()};
  };
  const GridExtent centres = cell.centres_of(piece);
  return to_limited_rect({taps(centres.columns, cell.x.filter), taps(centres.rows, cell.y.filter)});
}

Size PlacedLayer::reach_of(const Cell& cell) { return {cell.x.filter.reach(), cell.y.filter.reach()}; }

Rect PlacedLayer::surroundings_of(const Cell& cell, const Rect& piece) {
  const Size reach = reach_of(cell);
  return taps_of(cell, piece).grown(kContinuationSpan * reach.width, kContinuationSpan * reach.height);
}

void PlacedLayer::visit_pieces(const Rect& area, const Lattice::Visitor& visit) const {
  lattice_.visit(area, [&](const Cell& cell, const Rect& part) { split(cell, part, visit); });
}

void PlacedLayer::split(const Cell& cell, const Rect& piece, const Lattice::Visitor& visit) const {
  const Rect taps = taps_of(cell, piece);
  const bool is_compact = taps.size().pixels() <= kMostSamples || piece.size().pixels() == 1;
  const bool may_go_round =
      !is_compact && lattice_.period() > 0 && int64_t{taps.width} * sampling().reduction > lattice_.period();
  if (!may_go_round && !has_tile_in(parts_under(taps))) return;
  if (is_compact) return visit(cell, piece);
  // Long rows are read faster.
  const bool is_long = piece.width > 4 * piece.height || piece.height == 1;
  const Rect first = is_long ? Rect{piece.x, piece.y, piece.width / 2, piece.height}
                             : Rect{piece.x, piece.y, piece.width, piece.height / 2};
  const Rect second = is_long ? Rect{first.right(), piece.y, piece.width - first.width, piece.height}
                              : Rect{piece.x, first.bottom(), piece.width, piece.height - first.height};
  split(cell, first, visit);
  split(cell, second, visit);
}

std::vector<Rect> PlacedLayer::parts_under(const Rect& samples) const {
  const GridExtent extent = GridExtent::of(samples);
  const auto scaled = [&](const ValueRange& range) {
    return ValueRange{range.low * sampling().reduction, range.high * sampling().reduction};
  };
  return endless_.parts_of(to_limited_rect({scaled(extent.columns), scaled(extent.rows)}));
}

bool PlacedLayer::has_tile_in(std::span<const Rect> parts) const {
  return std::ranges::any_of(parts, [&](const Rect& part) { return !index_.tiles_in(part).empty(); });
}

std::vector<Rect> PlacedLayer::parts_for(const Rect& area) const {
  if (offset_) return endless_.parts_of(area.moved((*offset_)[0], (*offset_)[1]));
  std::vector<Rect> parts;
  visit_pieces(area, [&](const Cell& cell, const Rect& piece) {
    for (const Rect& part : parts_under(surroundings_of(cell, piece))) parts.push_back(part);
  });
  return parts;
}

bool PlacedLayer::shows_in(const Rect& area) const {
  if (area.clipped(reach_).empty()) return false;
  if (offset_) return has_tile_in(parts_for(area));
  bool shows = false;
  visit_pieces(area, [&](const Cell&, const Rect&) { shows = true; });
  return shows;
}

bool PlacedLayer::covers(const Rect& area) const {
  const auto has_all = [&](const Rect& pixels) {
    int64_t found = 0;
    for (const Rect& part : endless_.parts_of(pixels)) found += index_.covers(part) ? part.size().pixels() : 0;
    return found == pixels.size().pixels();
  };
  if (area.clipped(reach_) != area) return false;
  if (offset_) return has_all(area.moved((*offset_)[0], (*offset_)[1]));
  int64_t covered = 0;
  lattice_.visit(area, [&](const Cell& cell, const Rect& part) {
    const GridExtent centres = cell.centres_of(part);
    const auto under = [&](const ValueRange& range) {
      return ValueRange{std::floor(range.low) * sampling().reduction,
                        (std::floor(range.high) + 1) * sampling().reduction};
    };
    if (has_all(to_limited_rect({under(centres.columns), under(centres.rows)}))) covered += part.size().pixels();
  });
  return covered == area.size().pixels();
}

std::string PlacedLayer::fingerprint(const Rect& area) const {
  std::set<size_t> tiles;
  for (const Rect& part : parts_for(area)) {
    for (const size_t tile : index_.tiles_in(part)) tiles.insert(tile);
  }
  if (tiles.empty()) return {};
  const Georeference& place = layer_.layout.georeference.value();
  std::string text = fmt::format(" [{} {} {} {} {}", place.crs.definition, offset_.has_value(), sampling().reduction,
                                 static_cast<int>(sampling().across), static_cast<int>(sampling().down));
  for (const double term : place.transform) text += fmt::format(" {}", term);
  for (const size_t tile : tiles) text += fmt::format(" {},{}", index_.area_of(tile).x, index_.area_of(tile).y);
  // Another PROJ, or a newly installed datum grid, may place the same pixels elsewhere.
  lattice_.visit({area.x + area.width / 2, area.y + area.height / 2, 1, 1}, [&](const Cell& cell, const Rect& pixel) {
    const GridExtent centre = cell.centres_of(pixel);
    text += fmt::format(" {:.3f} {:.3f}", centre.columns.low, centre.rows.low);
  });
  return text + "]";
}

}  // namespace normbake
