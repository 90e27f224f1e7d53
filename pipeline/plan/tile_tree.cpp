#include "pipeline/plan/tile_tree.h"

#include <cmath>

namespace normbake {

Rect TreeTile::beneath(int finer_level) const {
  const int count = 1 << (level - finer_level);
  return {x * count, y * count, count, count};
}

std::vector<TileTree::Patch> TileTree::under(const TreeTile& tile, std::array<int64_t, 2> margin) const {
  const int64_t span = int64_t{side} << tile.level;
  const int64_t world = zoom ? int64_t{side} << *zoom : INT64_MAX;
  const int64_t length = std::min(span, world) + margin[1];
  // Columns that have been round the world would show the first ones again.
  const int64_t width = std::min<int64_t>(surface.width, world);

  std::vector<Patch> patches;
  const auto add_patch = [&](int64_t corner_x, int64_t corner_y) {
    const int64_t left = std::max<int64_t>(0, corner_x - margin[0]);
    const int64_t top = std::max<int64_t>(0, corner_y - margin[0]);
    const int64_t right = std::min(width, corner_x + length);
    const int64_t bottom = std::min<int64_t>(surface.height, corner_y + length);
    if (left >= right || top >= bottom) return;
    const Rect area{static_cast<int>(left), static_cast<int>(top), static_cast<int>(right - left),
                    static_cast<int>(bottom - top)};
    patches.push_back({.area = area, .x = left - corner_x, .y = top - corner_y});
  };
  const int64_t corner_x = tile.x * span - int64_t{first_column} * side;
  const int64_t corner_y = tile.y * span - int64_t{first_row} * side;
  if (!zoom) {
    add_patch(corner_x, corner_y);
  } else if (tile.x * span < world) {
    for (const int turns : {-1, 0, 1}) add_patch(corner_x + turns * world, corner_y);
  }
  return patches;
}

Size TileTree::size_at(int level) const {
  return {((surface.width - 1) >> level) + 1, ((surface.height - 1) >> level) + 1};
}

Size TileTree::size_of(const TreeTile& tile) const {
  if (zoom) return {side, side};
  return Rect{tile.x * side, tile.y * side, side, side}.clipped(Rect::of(size_at(tile.level))).size();
}

Size TileTree::size_with_borders(const TreeTile& tile) const {
  const Size inner = size_of(tile);
  return {border[0] + inner.width + border[1], border[0] + inner.height + border[1]};
}

Rect around(const Rect& one, const Rect& other) {
  if (one.empty()) return other;
  const int left = std::min(one.x, other.x);
  const int top = std::min(one.y, other.y);
  return {left, top, std::max(one.right(), other.right()) - left, std::max(one.bottom(), other.bottom()) - top};
}

int halvings_to_fit(double length, int side) {
  int halvings = 0;
  while (length > std::ldexp(side, halvings)) ++halvings;
  return halvings;
}

}  // namespace normbake
