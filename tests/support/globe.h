#pragma once

// One smooth terrain on a sphere, in projections that are simple enough to write down without PROJ.

#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <numbers>

#include "tests/support/workspace.h"

namespace normbake::test {

inline constexpr double kGlobeRadius = 6371000;
inline constexpr double kRadians = std::numbers::pi / 180;

struct Projection {
  std::string crs;
  std::function<Vector(double x, double y)> unit_vector_at;
};

inline Vector on_unit_sphere(double longitude, double latitude) {
  return {std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude), std::sin(latitude)};
}

inline Projection degrees() {
  return {"+proj=longlat +R=6371000", [](double x, double y) { return on_unit_sphere(x * kRadians, y * kRadians); }};
}

inline Projection mercator() {
  return {"+proj=merc +R=6371000",
          [](double x, double y) { return on_unit_sphere(x / kGlobeRadius, std::atan(std::sinh(y / kGlobeRadius))); }};
}

/// Transverse Mercator about a meridian.
inline Projection zone(double meridian) {
  return {fmt::format("+proj=tmerc +lon_0={} +R=6371000", meridian), [=](double x, double y) {
            const double east = x / kGlobeRadius;
            const double north = y / kGlobeRadius;
            return on_unit_sphere(meridian * kRadians + std::atan2(std::sinh(east), std::cos(north)),
                                  std::asin(std::sin(north) / std::cosh(east)));
          }};
}

inline Projection north_polar() {
  return {"+proj=stere +lat_0=90 +R=6371000", [](double x, double y) {
            const double from_pole = 2 * std::atan(std::hypot(x, y) / 2 / kGlobeRadius);
            return on_unit_sphere(std::atan2(x, -y), std::numbers::pi / 2 - from_pole);
          }};
}

struct MapGrid {
  Projection projection;
  double west;
  double north;
  double pixel;
  Size size;
  double pixel_height = pixel;

  [[nodiscard]] Vector at(double column, double row) const {
    return projection.unit_vector_at(west + column * pixel, north - row * pixel_height);
  }
  [[nodiscard]] double south() const { return north - size.height * pixel_height; }
  /// The flags that ask for it.
  [[nodiscard]] std::string flags() const {
    return fmt::format("--crs '{}' --resolution {},{} --bounds={},{},{},{}", projection.crs, pixel, pixel_height, west,
                       south(), west + size.width * pixel, north);
  }
};

class Globe : public Workspace {
 protected:
  /// Hills with slopes of up to about 0.4.
  [[nodiscard]] double height_at(const Vector& point) const {
    const double waves = 2 * std::numbers::pi * kGlobeRadius / wavelength_;
    return 0.4 * kGlobeRadius / waves * std::sin(waves * (0.6 * point[0] + 0.8 * point[1])) *
           std::cos(waves * (0.6 * point[1] - 0.48 * point[0] + 0.64 * point[2]));
  }

  /// Writes NAME.asc and its CRS. `change` may alter each height.
  void write_hills(const std::string& name, const MapGrid& grid,
                   const std::function<double(double height, int x, int y)>& change = {}) const {
    std::string text =
        fmt::format("ncols {}\nnrows {}\nxllcorner {}\nyllcorner {}\ndx {}\ndy {}\nNODATA_value -9999\n",
                    grid.size.width, grid.size.height, grid.west, grid.south(), grid.pixel, grid.pixel_height);
    for (int y = 0; y < grid.size.height; ++y) {
      for (int x = 0; x < grid.size.width; ++x) {
        const double height = height_at(grid.at(x + 0.5, y + 0.5));
        text += fmt::format("{:.6f} ", change ? change(height, x, y) : height);
      }
      text += '\n';
    }
    write_text(name + ".asc", text);
    write_text(name + ".prj", grid.projection.crs);
  }

  /// The largest angle between the true normals and those of a bake onto `grid`, which must have no voids.
  [[nodiscard]] double error_on(const MapGrid& grid, const std::string& arguments, int margin = 0) const {
    ok(fmt::format("normbake planar {} --amplitude 1 -o o.exr --depth float --alpha mask", arguments));
    const Image map = read_image("o.exr");
    EXPECT_EQ(map.size, grid.size) << arguments;
    const auto slope = [&](const Vector& from, const Vector& to) {
      const double run = kGlobeRadius * std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
      return (height_at(to) - height_at(from)) / run;
    };
    double worst = 0;
    for (int y = margin; y < map.size.height - margin; ++y) {
      for (int x = margin; x < map.size.width - margin; ++x) {
        const double east = slope(grid.at(x + 0.49, y + 0.5), grid.at(x + 0.51, y + 0.5));
        const double north = slope(grid.at(x + 0.5, y + 0.51), grid.at(x + 0.5, y + 0.49));
        worst = std::max(worst, map.at(x, y, 3) > 0 ? degrees_between(normal_at(map, x, y), {-east, -north, 1}) : 180);
      }
    }
    return worst;
  }
  [[nodiscard]] double error_onto(const MapGrid& grid, const std::string& inputs) const {
    return error_on(grid, inputs + " " + grid.flags());
  }

  static Image heights_of(const std::string& arguments) {
    ok(fmt::format("normbake planar {} --amplitude 1 --map height -o h.tif", arguments));
    return read_image("h.tif");
  }

  double wavelength_ = 3000;  ///< metres
};

}  // namespace normbake::test
