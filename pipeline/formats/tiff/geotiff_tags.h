#pragma once

#include "pipeline/formats/tiff/tiff_directory.h"
#include "pipeline/formats/tiff/tiff_handle.h"
#include "pipeline/geo/gdal_crs.h"
#include "pipeline/geo/georeference.h"

namespace normbake {

/// For a directory that libtiff writes.
void set_geo_keys(const TiffHandle& handle, const GeoKeys& keys);

/// Makes a GeoTIFF on the given grid of the image that `directory` describes.
void set_geotiff_tags(const Georeference& place, TiffDirectory& directory);

}  // namespace normbake
