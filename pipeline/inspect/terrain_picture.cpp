#include "pipeline/inspect/terrain_picture.h"

#include <cmath>

namespace normbake {
namespace {

constexpr Color kGround{0.36F, 0.29F, 0.22F};
constexpr Color kArrow{1, 0.55F, 0.15F};

/// Which cells are ground. A map stores nothing inside the ground or in the air, but the band of normals encloses
/// both, and its normals point into the air.
class GroundFinder {
 public:
  explicit GroundFinder(const ReducedNormals& reduced)
      : reduced_(reduced), size_(reduced.size()), sides_(size_.pixels(), Side::unseen) {
    for (int y = 0; y < size_.height; ++y) {
      for (int x = 0; x < size_.width; ++x) {
        if (!is_in_band({x, y}) && sides_[index_of({x, y})] == Side::unseen) settle_region({x, y});
      }
    }
  }

  /// A cell of the band is ground unless more of its neighbours are air.
  [[nodiscard]] bool is_ground(int x, int y) const {
    if (!is_in_band({x, y})) return sides_[index_of({x, y})] == Side::ground;
    int lead_of_ground = 0;
    for (const Point& step : kSteps) {
      const Point next{x + step.x, y + step.y};
      if (is_inside(next) && !is_in_band(next)) lead_of_ground += sides_[index_of(next)] == Side::ground ? 1 : -1;
    }
    return lead_of_ground >= 0;
  }

 private:
  enum class Side : uint8_t { unseen, air, ground };

  struct Point {
    int x;
    int y;
  };
  static constexpr std::array<Point, 4> kSteps{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

  [[nodiscard]] size_t index_of(Point p) const { return static_cast<size_t>(p.y) * size_.width + p.x; }
  [[nodiscard]] bool is_inside(Point p) const {
    return p.x >= 0 && p.y >= 0 && p.x < size_.width && p.y < size_.height;
  }
  [[nodiscard]] bool is_in_band(Point p) const { return reduced_.at(p.x, p.y).tilted > 0; }

  /// The empty cells that are connected to `start` are ground if the normals around them point away on the whole.
  void settle_region(Point start) {
    std::vector<Point> region{start};
    sides_[index_of(start)] = Side::air;
    double outwards = 0;
    for (size_t i = 0; i < region.size(); ++i) {
      for (const Point& step : kSteps) {
        const Point next{region[i].x + step.x, region[i].y + step.y};
        if (!is_inside(next) || sides_[index_of(next)] != Side::unseen) continue;
        if (is_in_band(next)) {
          const Cell& cell = reduced_.at(next.x, next.y);
          outwards += (double{cell.x} * step.x - double{cell.y} * step.y) / cell.tilted;  // a normal's Y points up
        } else {
          sides_[index_of(next)] = Side::air;
          region.push_back(next);
        }
      }
    }
    if (outwards <= 0) return;
    for (const Point& point : region) sides_[index_of(point)] = Side::ground;
  }

  const ReducedNormals& reduced_;
  Size size_;
  std::vector<Side> sides_;
};

/// Whether a cell lies in the middle of the band of normals that follows a surface, measured along its normal.
bool is_on_surface(const ReducedNormals& reduced, int x, int y, float dx, float dy) {
  const auto steps_inside = [&](float sign) {
    for (int step = 1;; ++step) {
      const float distance = sign * static_cast<float>(step);
      const auto column = static_cast<int>(std::lround(static_cast<float>(x) + distance * dx));
      const auto row = static_cast<int>(std::lround(static_cast<float>(y) + distance * dy));
      const bool is_outside = column < 0 || row < 0 || column >= reduced.size().width || row >= reduced.size().height;
      if (is_outside) return step;
      const Cell& cell = reduced.at(column, row);
      const float agreement = cell.x * dx - cell.y * dy;  // a normal's Y points up, and `dy` down
      if (agreement <= 0.1F * cell.mask) return step;
    }
  };
  return std::abs(steps_inside(1) - steps_inside(-1)) <= 1;
}

void draw_arrows(const ReducedNormals& reduced, int zoom, Picture& picture) {
  constexpr int kSpacing = 13;
  constexpr float kLength = 15;
  const int clearance = divide_up(kSpacing, zoom);
  const Size size = reduced.size();
  std::vector<bool> crowded(size.pixels());
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Cell& cell = reduced.at(x, y);
      const float length = std::hypot(cell.x, cell.y);
      const bool has_room = !crowded[static_cast<size_t>(y) * size.width + x];
      const bool has_direction = length > 0.5F * cell.mask;
      if (!has_room || !has_direction) continue;
      const float dx = cell.x / length;
      const float dy = -cell.y / length;
      if (!is_on_surface(reduced, x, y, dx, dy)) continue;
      const auto centre = [&](int index) { return (static_cast<float>(index) + 0.5F) * static_cast<float>(zoom); };
      picture.draw_arrow(centre(x), centre(y), dx, dy, kLength, kArrow);
      const Rect around = Rect{x, y, 1, 1}.grown(clearance - 1, clearance - 1).clipped(Rect::of(size));
      for (int row = around.y; row < around.bottom(); ++row) {
        std::fill_n(crowded.begin() + int64_t{row} * size.width + around.x, around.width, true);
      }
    }
  }
}

}  // namespace

Picture paint_terrain(const ReducedNormals& reduced, int longest_side) {
  // Arrows need room, so a small level is enlarged.
  const Size cells = reduced.size();
  const int zoom = std::max(1, longest_side / std::max(cells.width, cells.height));
  const GroundFinder ground(reduced);
  Picture picture{.size = {cells.width * zoom, cells.height * zoom}};
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      const Cell& cell = reduced.at(x / zoom, y / zoom);
      const float grey = 0.4F + 0.7F * light_of(cell);
      const Color& behind = ground.is_ground(x / zoom, y / zoom) ? kGround : kBackground;
      picture.at(x, y) = cell.tilted > 0 ? blend(behind, {grey, grey, grey}, std::min(1.0F, cell.tilted)) : behind;
    }
  }
  draw_arrows(reduced, zoom, picture);
  return picture;
}

}  // namespace normbake
