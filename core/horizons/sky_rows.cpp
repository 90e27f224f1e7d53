#include "core/horizons/sky_rows.h"

#include <algorithm>
#include <cmath>

namespace normbake {
namespace {

/// Where the ground's scale changes along a row, this many columns at most share their bearings.
constexpr int kColumnsAlike = 16;

GroundScale between(const GroundScale& a, const GroundScale& b, double fraction) {
  return {.east_from_right = std::lerp(a.east_from_right, b.east_from_right, fraction),
          .east_from_up = std::lerp(a.east_from_up, b.east_from_up, fraction),
          .north_from_right = std::lerp(a.north_from_right, b.north_from_right, fraction),
          .north_from_up = std::lerp(a.north_from_up, b.north_from_up, fraction)};
}

}  // namespace

SkyRows::SkyRows(const SkyPlan& plan, RowReader& surface, const Rect& area, Offset anchor, bool wants_bent)
    : plan_(plan),
      area_(area),
      anchor_(anchor),
      next_row_(area.y),
      search_(plan.pattern, {.recipe = plan.heights, .gain = plan.gain, .surface = surface, .anchor = anchor},
              area.moved(-anchor.x, -anchor.y)),
      rows_(area.width, wants_bent ? 4 : 1) {
  for (int i = 0; i < (wants_bent ? 4 : 1); ++i) out_[i] = rows_[i];
}

size_t SkyRows::scratch_bytes(const SkyPlan& plan, Size area) {
  return sizeof(SkyRows) + SlopeSearch::scratch_bytes(plan.pattern, plan.heights, area) +
         Rows<float>::bytes(area.width, 4);
}

std::array<float*, 4> SkyRows::next(const NormalRow& normals) {
  const int y = next_row_++;
  search_.start_row(y - anchor_.y);
  const int first = search_.first_column() + anchor_.x;
  int bearings_end = area_.x;
  for (int block = first; block < area_.right(); block += HorizonSlopes::kPixels) {
    const int block_end = std::min(block + HorizonSlopes::kPixels, area_.right());
    search_.find(block - first, block_end - block, horizons_);
    for (int x = std::max(block, area_.x); x < block_end;) {
      if (x == bearings_end) bearings_end = take_bearings(x, y);
      const int end = std::min(block_end, bearings_end);
      const SkyRun run{.horizons = horizons_, .first_horizon = x - block, .begin = x - area_.x, .end = end - area_.x};
      integrate_sky(run, bearings_, normals, out_);
      x = end;
    }
  }
  return out_;
}

int SkyRows::take_bearings(int column, int y) {
  const Ground& ground = plan_.ground;
  const int step = ground.column_step;
  if (step == 0) {
    bearings_ = bearings_on(ground.at(0, y), plan_.height_unit);
    return area_.right();
  }
  // Knots and runs lie on the surface's own columns, so that every area sees the same bearings at a pixel.
  const int knot = column / step * step;
  if (knot != knot_.x || y != knot_.y) {
    knot_ = {knot, y};
    scales_ = {ground.at(knot, y), ground.at(knot + step, y)};
  }
  const int begin = (column - knot) / kColumnsAlike * kColumnsAlike;
  const int end = std::min(begin + kColumnsAlike, step);
  const double middle = (begin + end - 1) / 2.0;
  bearings_ = bearings_on(between(scales_[0], scales_[1], middle / step), plan_.height_unit);
  return knot + end;
}

}  // namespace normbake
