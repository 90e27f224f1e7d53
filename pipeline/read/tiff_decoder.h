#pragma once

#include "pipeline/read/decoder.h"

namespace normbake {

/// The quick way to the usual TIFF, through libtiff alone: grey or RGB with whole bytes for samples.
/// Null for what is left to OpenImageIO: palettes, packed bits, other colour models.
[[nodiscard]] std::unique_ptr<Decoder> open_plain_tiff(const Path& path);

/// The same for a file with `TiffTraits::predicted_floats`, whose left-out blocks hold `absent`.
[[nodiscard]] std::unique_ptr<Decoder> open_float_tiff(const Path& path, float absent);

/// What decides a TIFF's reader, and what not every reader reports.
struct TiffTraits {
  bool placed = false;     ///< by GeoTIFF tags
  bool annotated = false;  ///< with a nodata value, a scale or a mask, which GDAL reads
  bool palette = false;
  bool predicted_floats = false;  ///< as most elevation models are, and as GDAL decodes slowly
  int orientation = 1;
};

[[nodiscard]] TiffTraits examine_tiff(const Path& path);

}  // namespace normbake
