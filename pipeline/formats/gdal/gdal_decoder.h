#pragma once

// In the GDAL plug-in. A file is opened with the driver named `driver`, and no other.

#include "pipeline/formats/image_file.h"

namespace normbake {

/// Stands for a driver: GeoTIFF's, through a zip or a gzip.
inline constexpr std::string_view kPackedTiff = "packed GTiff";

extern "C" {
void normbake_open_gdal(const Path& path, const char* driver, std::unique_ptr<Decoder>& decoder);
/// Vets `main_file`, chooses one of its rasters, and fills in the image.
void normbake_open_gis(const char* driver, const Path& main_file, const ReadSettings& settings, ImageFile& image);
/// Adds what an image's side files say: its place, nodata value, mask, scale and unit. `driver` may be null.
void normbake_read_side_files(const char* driver, ImageFile& image);
/// Lists the files that a VRT names. Throws if it would do more than gather and convert pixels.
void normbake_vrt_sources(const Path& path, std::vector<Path>& sources);
/// Fills in the VRT at `image.path`, whose sources `images_behind` has vetted.
void normbake_open_vrt(const ReadSettings& settings, ImageFile& image);
}

}  // namespace normbake
