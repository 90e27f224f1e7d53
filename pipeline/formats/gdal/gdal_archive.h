#pragma once

// In the GDAL plug-in: a GeoTIFF that is unpacked as it is read.

#include "pipeline/formats/gdal/file_parts.h"

namespace normbake {

/// Fills in the image from a zip or a gzip, and returns the member that it has chosen.
[[nodiscard]] FilePart open_packed_tiff(const ReadSettings& settings, ImageFile& image);

}  // namespace normbake
