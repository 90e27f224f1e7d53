#include "pipeline/inspect/preview.h"

#include <cmath>
#include <numeric>

#include "pipeline/inspect/picture.h"

namespace normbake {
namespace {

constexpr Color kBackground{0.11F, 0.13F, 0.17F};
constexpr Color kArrow{1, 0.55F, 0.15F};

/// Means over the map's pixels under one pixel of the preview.
using Cell = Shading<float>;

/// The map, reduced by a whole factor while it streams.
class Reduced {
 public:
  Reduced(const NormalMap& map, const VectorFormat& undo, int factor, const InspectOptions& options)
      : size_{divide_up(map.size().width, factor), divide_up(map.size().height, factor)},
        factor_(factor),
        cells_(size_.pixels()) {
    const Size full = map.size();
    const std::optional<Graticule>& globe = map.format().globe;
    std::vector<std::array<double, 2>> longitudes;
    if (globe) {
      for (int x = 0; x < full.width; ++x) {
        const double longitude = globe->first_longitude + x * globe->longitude_step;
        longitudes.push_back({std::sin(longitude), std::cos(longitude)});
      }
    }
    // Whole cells, so that no two bands add to the same one.
    const int band_rows = divide_up(band_rows_for(full.width, 0), factor) * factor;
    BandPass pass = plan_inspection({&map}, band_rows, options);
    pass.produce = [&](int top, int rows, const PlaneSink&) {
      NormalMap::Reader reader(map, undo, top, rows);
      VectorRow row;
      ShadingColumns columns;
      for (int y = top; y < top + rows; ++y) {
        reader.read(y, row);
        if (globe) to_tangent_space(row, longitudes, globe->first_latitude + y * globe->latitude_step);
        add_shading(row, columns);
        const int rows_in_cell = y % factor + 1;
        if (rows_in_cell == factor || y + 1 == full.height) move_to_cells(columns, y / factor, rows_in_cell);
      }
    };
    run_band_pass(pass, {});
  }

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] const Cell& at(int x, int y) const { return cells_[static_cast<size_t>(y) * size_.width + x]; }

  [[nodiscard]] bool is_two_dimensional() const {
    double tilted = 0;
    double out_of_plane = 0;
    for (const Cell& cell : cells_) {
      tilted += cell.tilted;
      out_of_plane += cell.out_of_plane;
    }
    return out_of_plane < 0.02 * tilted;
  }

 private:
  /// A planet is lit like a map: from the north-west everywhere, with no night side.
  static void to_tangent_space(VectorRow& row, const std::vector<std::array<double, 2>>& longitudes, double latitude) {
    auto& [x, y, z] = row.xyz;
    const double sin_p = std::sin(latitude);
    const double cos_p = std::cos(latitude);
    for (size_t i = 0; i < x.size(); ++i) {
      const auto [sin_l, cos_l] = longitudes[i];
      const double from_axis = x[i] * cos_l + y[i] * sin_l;
      x[i] = y[i] * cos_l - x[i] * sin_l;
      y[i] = z[i] * cos_p - from_axis * sin_p;
      z[i] = z[i] * sin_p + from_axis * cos_p;
    }
  }

  /// Fills a row of cells from the sums over `rows` rows of the map, and empties those.
  void move_to_cells(ShadingColumns& columns, int cell_row, int rows) {
    Cell* cells = &cells_[static_cast<size_t>(cell_row) * size_.width];
    const auto move = [&](std::vector<float>& sums, float Cell::*mean) {
      for (int x = 0; x < size_.width; ++x) {
        const auto first = sums.begin() + int64_t{x} * factor_;
        const int64_t count = std::min<int64_t>(factor_, sums.end() - first);
        cells[x].*mean = std::accumulate(first, first + count, 0.0F) / static_cast<float>(count * rows);
      }
      sums.clear();
    };
    move(columns.light, &Cell::light);
    move(columns.x, &Cell::x);
    move(columns.y, &Cell::y);
    move(columns.mask, &Cell::mask);
    move(columns.tilted, &Cell::tilted);
    move(columns.out_of_plane, &Cell::out_of_plane);
  }

  Size size_;
  int factor_;
  std::vector<Cell> cells_;
};

/// Whether a cell lies in the middle of the band of normals that follows a surface, measured along its normal.
bool is_on_surface(const Reduced& reduced, int x, int y, float dx, float dy) {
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

void draw_arrows(const Reduced& reduced, int zoom, Picture& picture) {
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

Picture paint(const Reduced& reduced, int longest_side) {
  const bool arrows = reduced.is_two_dimensional();
  // Arrows need room, so a small level is enlarged.
  const Size cells = reduced.size();
  const int zoom_that_fits = longest_side / std::max(cells.width, cells.height);
  const int zoom = arrows ? std::max(1, zoom_that_fits) : 1;
  Picture picture{.size = {cells.width * zoom, cells.height * zoom}};
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      const Cell& cell = reduced.at(x / zoom, y / zoom);
      const float lit = cell.mask > 0 ? cell.light / cell.mask : 0;
      const float grey = arrows ? 0.4F + 0.7F * lit : 0.06F + 0.94F * lit;
      const float coverage = arrows ? cell.tilted : cell.mask;
      picture.at(x, y) = blend(kBackground, {grey, grey, grey}, std::min(1.0F, coverage));
    }
  }
  if (arrows) draw_arrows(reduced, zoom, picture);
  return picture;
}

}  // namespace

Size write_preview(const NormalMap& map, const Path& path, int longest_side, std::optional<Convention> convention,
                   const InspectOptions& options) {
  VectorFormat undo = map.format().vectors;
  undo.convention = convention.value_or(undo.convention);
  const int factor = divide_up(std::max(map.size().width, map.size().height), longest_side);
  Picture picture = paint(Reduced(map, undo, factor, options), longest_side);

  const int width = picture.size.width;
  BandPass pass{.size = picture.size, .band_rows = band_rows_for(width, 0), .cancel = options.cancel};
  pass.produce = [&](int top, int rows, const PlaneSink& sink) {
    const ColorRow colors(width);
    for (int y = top; y < top + rows; ++y) {
      for (int x = 0; x < width; ++x) colors.set(x, picture.at(x, y));
      sink(y, colors.planes());
    }
  };
  write_picture(path, pass);
  return picture.size;
}

}  // namespace normbake
