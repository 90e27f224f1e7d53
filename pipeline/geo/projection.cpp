#include "pipeline/geo/projection.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <mutex>

#include "pipeline/geo/gdal_crs.h"
#include "pipeline/platform/plugin.h"

namespace normbake {
namespace {

constexpr double kCircle = 2 * std::numbers::pi;

/// Asks PROJ each question once. Definitions are literals or interned, so they may be keys.
template <class Key, class Ask>
auto remembered(const Key& key, const Ask& ask) {
  static std::mutex mutex;
  static std::map<Key, decltype(ask())> answers;
  const std::lock_guard lock(mutex);
  const auto known = answers.find(key);
  return known != answers.end() ? known->second : answers.emplace(key, ask()).first->second;
}

/// Two parallels must each be a row, on which the longitude grows alike.
std::optional<double> turn_of_projection(const Crs& crs) {
  const double step = crs.semi_major / crs.unit / 4;
  std::array<double, 4> xs{0, step, 0, step};
  std::array<double, 4> ys{0, 0, step, step};
  NORMBAKE_PLUGIN("gdal", normbake_unproject)(crs.definition, xs, ys);
  const auto agree = [](double a, double b) { return std::abs(a - b) < 1e-11; };
  const double angle = std::remainder(xs[1] - xs[0], kCircle);
  const bool is_cylinder = agree(xs[0], xs[2]) && agree(xs[1], xs[3]) && agree(ys[0], ys[1]) && agree(ys[2], ys[3]);
  return is_cylinder && angle > 0 ? std::optional(step * kCircle / angle) : std::nullopt;
}

}  // namespace

Crs crs_named(const std::string& name) {
  return remembered(name, [&] {
    Crs crs;
    NORMBAKE_PLUGIN("gdal", normbake_crs_named)(name, crs);
    return crs;
  });
}

bool same_crs(const Crs& first, const Crs& second) {
  if (first.definition == second.definition) return true;
  if (first.definition.empty() || first.kind != second.kind) return false;
  return remembered(std::pair(first.definition, second.definition),
                    [&] { return NORMBAKE_PLUGIN("gdal", normbake_same_crs)(first.definition, second.definition); });
}

Crs web_mercator_for(const Crs& crs) {
  const Crs earth = Crs::web_mercator();
  if (crs.semi_major == 0 || std::abs(crs.semi_major / earth.semi_major - 1) < 0.005) return earth;
  // PROJ keeps its own Web Mercator for the Earth.
  Crs other = crs_named(fmt::format("+proj=merc +R={}", crs.semi_major));
  other.kind = Crs::Kind::web_mercator;
  other.name = earth.name;
  other.eccentricity_squared = crs.eccentricity_squared;
  return other;
}

std::optional<double> turn_of(const Crs& crs) {
  if (crs.kind == Crs::Kind::geographic) return kCircle / crs.unit;
  if (crs.kind == Crs::Kind::web_mercator) return kCircle * crs.semi_major / crs.unit;
  if (crs.kind != Crs::Kind::projected) return std::nullopt;
  // That spares PROJ for the usual grids.
  if (crs.definition.find("Transverse Mercator") != std::string_view::npos) return std::nullopt;
  return remembered(crs.definition, [&] { return turn_of_projection(crs); });
}

std::optional<double> columns_in_turn(const Georeference& grid) {
  const std::optional<double> turn = grid.rotated() ? std::nullopt : turn_of(grid.crs);
  return turn ? std::optional(*turn / std::abs(grid.transform[1])) : std::nullopt;
}

Points project(const Georeference& from, const Georeference& to, Points points) {
  for (size_t i = 0; i < points.size(); ++i) {
    const double x = from.x_at(points.xs[i], points.ys[i]);
    points.ys[i] = from.y_at(points.xs[i], points.ys[i]);
    points.xs[i] = x;
  }
  if (from.crs.definition != to.crs.definition)
    NORMBAKE_PLUGIN("gdal", normbake_project)(from.crs, to.crs, points.xs, points.ys);
  for (size_t i = 0; i < points.size(); ++i) {
    const auto [column, row] = to.pixel_at(points.xs[i], points.ys[i]);
    points.xs[i] = column;
    points.ys[i] = row;
  }
  return points;
}

}  // namespace normbake
