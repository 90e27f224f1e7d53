#include "pipeline/run/pyramid/coarse_tile.h"

#include <limits>

namespace normbake {
namespace {

/// The sums of one pixel without data, as a bake gives them: level ground that is masked out.
SumRows void_pixel(const TileWriter& writer) {
  static const Rows<float> constants = [] {
    Rows<float> rows(1, 3);
    rows[1][0] = 1;
    rows[2][0] = std::numeric_limits<float>::quiet_NaN();
    return rows;
  }();
  const float* zero = constants[0];
  const float* one = constants[1];
  PlaneRow row(1);
  row.add(kValuePlane, {constants[2]});
  row.add(kOcclusionPlane, {one});
  for (const Plane* plane : planes_to_give(writer.carried())) {
    if (!row.has(*plane)) row.add(*plane, {zero, zero, one});
  }
  MapMaker maps(writer.layout().maps, 1);
  maps.provide(writer.carried(), row);
  SumRows sums(writer.carried(), 1, 1);
  sums.store(0, row);
  return sums;
}

/// How much of a level's last pixel lies on a side of this length.
float share_of_last_pixel(int length, int level) {
  const int step = 1 << level;
  return static_cast<float>((length - 1) % step + 1) / static_cast<float>(step);
}

/// The rows of a tile with its borders.
class CoarseRows {
 public:
  CoarseRows(const TileTree& tree, const TreeTile& tile, const Rect& area, const SumImage& image,
             const TileWriter& writer)
      : image_(image),
        all_{area.x - tree.border[0], area.y - tree.border[0], tree.size_with_borders(tile).width,
             tree.size_with_borders(tile).height},
        inside_(all_),
        least_alpha_(writer.least_alpha()),
        void_pixel_(void_pixel(writer)),
        sums_(writer.carried(), all_.width, 1) {
    if (!tree.zoom) {
      const Rect level =
          Rect::of(tree.size_at(tile.level)).moved(area.x - tile.x * tree.side, area.y - tile.y * tree.side);
      inside_ = all_.clipped(level);
      if (inside_.right() == level.right()) share_of_last_column_ = share_of_last_pixel(tree.surface.width, tile.level);
      if (inside_.bottom() == level.bottom()) share_of_last_row_ = share_of_last_pixel(tree.surface.height, tile.level);
    }
    const Rect held = inside_.clipped(image.area());
    coverage_.has_voids = held != inside_;
    if (held.empty()) return;
    for (int y = held.y; y < held.bottom(); ++y) coverage_.add(image.sums(held.x, y, 0), held.width);
  }

  [[nodiscard]] Coverage coverage() const { return coverage_; }

  /// Valid until the next call.
  [[nodiscard]] PlaneRow row(int row) const {
    const int y = std::clamp(all_.y + row, inside_.y, inside_.bottom() - 1);
    const int first = inside_.x - all_.x;
    image_.copy_row(inside_.x, y, inside_.width, sums_, first);
    const float share_of_row = y == inside_.bottom() - 1 ? share_of_last_row_ : 1;
    for (int k = 0; k < sums_.sums_per_pixel(); ++k) complete(sums_.sums(0, k), first, share_of_row);
    if (!coverage_.has_voids) return sums_.resolve(0);

    sums_.fill_gaps(0, void_pixel_);
    const PlaneRow resolved = sums_.resolve(0);
    for (float& mask : std::span(sums_.sums(0, 0), all_.width)) mask = mask > 0 ? std::max(mask, least_alpha_) : 0;
    return resolved;
  }

 private:
  /// A pixel that reaches past the surface is the mean of what lies on it. Beyond that, the edge is repeated.
  void complete(float* sums, int first, float share_of_row) const {
    const std::span inside(sums + first, inside_.width);
    inside.back() /= share_of_last_column_;
    if (share_of_row < 1) {
      for (float& sum : inside) sum /= share_of_row;
    }
    std::fill(sums, inside.data(), inside.front());
    std::fill(inside.data() + inside.size(), sums + all_.width, inside.back());
  }

  const SumImage& image_;
  Rect all_;
  Rect inside_;  ///< what lies on a quadtree's surface
  float share_of_last_column_ = 1;
  float share_of_last_row_ = 1;
  float least_alpha_;
  Coverage coverage_;
  SumRows void_pixel_;
  SumRows sums_;
};

}  // namespace

void write_coarse_tile(const TileTree& tree, const TreeTile& tile, const Rect& area, const SumImage& image,
                       const TileWriter& writer, const PartContext& context) {
  const CoarseRows rows(tree, tile, area, image, writer);
  writer.write(
      tile, rows.coverage(), [&](int y) { return rows.row(y); }, context);
}

}  // namespace normbake
