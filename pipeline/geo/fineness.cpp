#include "pipeline/geo/fineness.h"

#include <algorithm>
#include <cmath>

#include "pipeline/geo/ground.h"

namespace normbake {

Points spread_over(const GridExtent& extent) {
  Points points;
  for (const double down : {0.125, 0.375, 0.625, 0.875}) {
    for (const double across : {0.125, 0.375, 0.625, 0.875})
      points.add(extent.columns.low + across * extent.columns.length(), extent.rows.low + down * extent.rows.length());
  }
  return points;
}

void sort_by_precedence(std::vector<TileLayer>& layers) {
  // Grids in degrees are all measured at one latitude, that of the smallest, so that equal ones stay equal.
  double latitude = 0;
  double least_rows = HUGE_VAL;
  for (const TileLayer& layer : layers) {
    const Georeference& place = layer.layout.georeference.value();
    const double rows = pixel_in_metres(place, 0)[1] * layer.layout.size.height;
    const std::optional<double> own = middle_latitude(place, layer.layout.size);
    if (own && rows < least_rows) std::tie(latitude, least_rows) = std::pair(*own, rows);
  }
  const auto pixel_area = [&](const TileLayer& layer) {
    const auto [width, height] = pixel_in_metres(layer.layout.georeference.value(), latitude);
    return width * height;
  };
  std::ranges::sort(layers, std::greater(), pixel_area);
  constexpr double kAlike = 0.98;
  for (auto first = layers.begin(); first != layers.end();) {
    const double limit = kAlike * pixel_area(*first);
    const auto end =
        std::find_if(first, layers.end(), [&](const TileLayer& layer) { return pixel_area(layer) < limit; });
    std::ranges::sort(first, end, {}, [](const TileLayer& layer) { return layer.tiles.back(); });
    first = end;
  }
}

std::optional<std::array<double, 2>> pixel_on(const Georeference& grid, const TileLayout& layer,
                                              const GridExtent& region) {
  constexpr double kStep = 1.0 / 16;  // of a pixel
  const GridExtent all = GridExtent::of(Rect::of(layer.size));
  Points points;
  const auto add_steps = [&](const Points& starts) {
    for (size_t i = 0; i < starts.size(); ++i) {
      if (!all.columns.contains(starts.xs[i]) || !all.rows.contains(starts.ys[i])) continue;
      points.add(starts.xs[i], starts.ys[i]);
      points.add(starts.xs[i] + kStep, starts.ys[i]);
      points.add(starts.xs[i], starts.ys[i] + kStep);
    }
  };
  if (!region.empty()) add_steps(project(grid, layer.georeference.value(), spread_over(region)));
  if (points.size() == 0) add_steps(spread_over(all));
  points = project(layer.georeference.value(), grid, std::move(points));

  std::vector<std::array<double, 2>> pixels;
  for (size_t i = 0; i < points.size(); i += 3) {
    const auto side = [&](size_t to) {
      return std::hypot(points.xs[to] - points.xs[i], points.ys[to] - points.ys[i]) / kStep;
    };
    if (std::isnormal(side(i + 1) * side(i + 2))) pixels.push_back({side(i + 1), side(i + 2)});
  }
  if (pixels.empty()) return std::nullopt;
  std::ranges::sort(pixels, {}, [](const std::array<double, 2>& pixel) { return pixel[0] * pixel[1]; });
  return pixels[(pixels.size() - 1) / 2];
}

}  // namespace normbake
