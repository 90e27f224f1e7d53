#pragma once

// What the GDAL plug-in knows about coordinate reference systems. A `definition` is that of a `Crs`.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/geo/georeference.h"

namespace normbake {

/// A CRS as the three GeoTIFF key tags hold it.
struct GeoKeys {
  std::vector<uint16_t> directory;
  std::vector<double> numbers;
  std::string text;
};

extern "C" {
/// Turns projected coordinates into longitudes and latitudes in radians, or NaN where there are none.
void normbake_unproject(std::string_view definition, std::span<double> xs, std::span<double> ys);
void normbake_geo_keys(std::string_view definition, GeoKeys& keys);
/// Throws unless `name` is a geographic or projected CRS that PROJ knows.
void normbake_crs_named(const std::string& name, Crs& crs);
/// Brings points to another CRS, or makes them NaN. Throws if PROJ knows no way there.
void normbake_project(const Crs& from, const Crs& to, std::span<double> xs, std::span<double> ys);
bool normbake_same_crs(std::string_view first, std::string_view second);
}

}  // namespace normbake
