#pragma once

#include <string>
#include <vector>

#include "pipeline/geo/georeference.h"

namespace normbake {

struct Points {
  std::vector<double> xs;
  std::vector<double> ys;

  [[nodiscard]] size_t size() const { return xs.size(); }
  void add(double x, double y) {
    xs.push_back(x);
    ys.push_back(y);
  }
};

/// The CRS that the option `crs` names.
[[nodiscard]] Crs crs_named(const std::string& name);

/// Whether they place points alike. Their heights may differ.
[[nodiscard]] bool same_crs(const Crs& first, const Crs& second);

/// Web Mercator on the body that `crs` maps.
[[nodiscard]] Crs web_mercator_for(const Crs& crs);

/// How much X grows once round the world, if meridians and parallels are the CRS's straight lines.
[[nodiscard]] std::optional<double> turn_of(const Crs& crs);
/// The same in columns, if the grid's rows follow the parallels.
[[nodiscard]] std::optional<double> columns_in_turn(const Georeference& grid);

/// From columns and rows of one grid to those of another, or to NaN where there are none.
[[nodiscard]] Points project(const Georeference& from, const Georeference& to, Points points);

/// The grid whose columns and rows are the CRS's own X and Y.
[[nodiscard]] inline Georeference coordinates_of(const Crs& crs) { return {{0, 1, 0, 0, 0, 1}, crs}; }

}  // namespace normbake
