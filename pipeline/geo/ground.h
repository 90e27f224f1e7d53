#pragma once

#include "normbake/planar.h"
#include "normbake/spherical.h"
#include "pipeline/geo/georeference.h"

namespace normbake {

/// Whether a grid without a CRS has the small cells and the range of longitudes and latitudes.
[[nodiscard]] bool looks_like_degrees(const Georeference& place, Size size);

/// The true ground scale at each pixel, towards the CRS's east and north, in `Crs::ground_unit`.
[[nodiscard]] Ground true_ground(const Georeference& place, Size size);

/// The latitude of a grid's middle in radians, if its pixels' ground size follows from that.
[[nodiscard]] std::optional<double> middle_latitude(const Georeference& place, Size size);

/// About the width and height of a pixel in metres, if the grid lay at that latitude.
[[nodiscard]] std::array<double, 2> pixel_in_metres(const Georeference& place, double latitude);

/// The longitudes and latitudes of an equirectangular grid. Throws for any other.
[[nodiscard]] Graticule graticule_of(const Georeference& place, Size size);

}  // namespace normbake
