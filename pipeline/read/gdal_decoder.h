#pragma once

// In the GDAL plug-in. A file is opened with the driver named `driver`, and no other.

#include "pipeline/read/decoder.h"

namespace normbake {

extern "C" {
void normbake_open_gdal(const Path& path, const char* driver, std::unique_ptr<Decoder>& decoder);
/// Adds what an image's side files say: its place, nodata value, scale and unit.
void normbake_read_side_files(const Path& path, const char* driver, Metadata& metadata);
/// Lists the files that a VRT names. Throws if it would do more than gather and convert pixels.
void normbake_vrt_sources(const Path& path, std::vector<Path>& sources);
}

}  // namespace normbake
