#pragma once

#include "pipeline/read/decoder.h"

namespace normbake {

/// The quick way to the usual TIFF, through libtiff alone: grey or RGB with whole bytes for samples.
/// Null for what is left to OpenImageIO: palettes, packed bits, other colour models.
[[nodiscard]] std::unique_ptr<Decoder> open_plain_tiff(const Path& path);

/// Whether the file has GeoTIFF tags, a nodata value, a scale or a mask, which GDAL is to read.
[[nodiscard]] bool is_geographic_tiff(const Path& path);

}  // namespace normbake
