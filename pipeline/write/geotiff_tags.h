#pragma once

#include "pipeline/base/gdal_crs.h"
#include "pipeline/base/georeference.h"
#include "pipeline/base/tiff_handle.h"

namespace normbake {

void set_geo_keys(const TiffHandle& handle, const GeoKeys& keys);

/// Makes the directory being written a GeoTIFF on the given grid.
void set_geotiff_tags(const TiffHandle& handle, const Georeference& place);

}  // namespace normbake
