#pragma once

#include "pipeline/formats/tiff/tiff_handle.h"
#include "pipeline/geo/gdal_crs.h"
#include "pipeline/geo/georeference.h"

namespace normbake {

void set_geo_keys(const TiffHandle& handle, const GeoKeys& keys);

/// Makes the directory being written a GeoTIFF on the given grid.
void set_geotiff_tags(const TiffHandle& handle, const Georeference& place);

}  // namespace normbake
