#pragma once

#include <array>
#include <optional>
#include <string>

#include "normbake/plane.h"

namespace normbake {

/// What normbake needs to know about a coordinate reference system.
struct Crs {
  enum class Kind { unknown, local, geographic, web_mercator, projected };

  Kind kind = Kind::unknown;
  std::string name;
  std::string definition;  ///< WKT, or an EPSG code
  double unit = 1;         ///< radians (geographic) or metres for one unit of the coordinates
  double semi_major = 0;   ///< metres
  double eccentricity_squared = 0;
  std::optional<double> vertical_unit;  ///< metres; negative if the axis points down

  /// Metres in the unit that ground sizes are stated in: the CRS's own for a flat grid, else the metre.
  [[nodiscard]] double ground_unit() const { return kind == Kind::geographic ? 1 : unit; }

  [[nodiscard]] static Crs web_mercator() { return {Kind::web_mercator, "Web Mercator", "EPSG:3857", 1, 6378137}; }
};

/// Where a grid lies: X = t[0] + column t[1] + row t[2], Y = t[3] + column t[4] + row t[5], from its top left corner.
struct Georeference {
  std::array<double, 6> transform{};
  Crs crs;

  [[nodiscard]] double x_at(double column, double row) const {
    return transform[0] + column * transform[1] + row * transform[2];
  }
  [[nodiscard]] double y_at(double column, double row) const {
    return transform[3] + column * transform[4] + row * transform[5];
  }
  [[nodiscard]] bool rotated() const { return transform[2] != 0 || transform[4] != 0; }

  /// The same grid with its top left corner at another pixel.
  [[nodiscard]] Georeference from(int column, int row) const {
    return {{x_at(column, row), transform[1], transform[2], y_at(column, row), transform[4], transform[5]}, crs};
  }

  /// The same ground with the columns, the rows or both in reverse order.
  [[nodiscard]] Georeference flipped(Size size, bool columns, bool rows) const {
    Georeference result = from(columns ? size.width : 0, rows ? size.height : 0);
    for (const size_t k : {1, 4}) result.transform[k] *= columns ? -1 : 1;
    for (const size_t k : {2, 5}) result.transform[k] *= rows ? -1 : 1;
    return result;
  }
};

}  // namespace normbake
