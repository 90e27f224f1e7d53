#pragma once

#include "pipeline/formats/decoder.h"

namespace normbake {

/// The quick way to the usual TIFF, without a plug-in: grey or RGB.
/// Null for what is left to OpenImageIO: palettes, other colour models, samples of odd sizes beyond 16 bits.
[[nodiscard]] std::unique_ptr<Decoder> open_plain_tiff(const Path& path);

/// The pixels that GDAL sees in a TIFF: a palette's indices, the nodata value in the blocks that are left out, and the
/// internal mask as a last channel if that is wanted. Null if only GDAL can decode them.
[[nodiscard]] std::unique_ptr<Decoder> open_tiff_as_gdal(const Path& path, double nodata, bool with_mask);

/// The same for an overview, from 1. Null if there is none such.
[[nodiscard]] std::unique_ptr<Decoder> open_tiff_overview(const Path& path, int level, double nodata, bool with_mask);

/// What decides a TIFF's reader, and what not every reader reports.
struct TiffTraits {
  bool placed = false;     ///< by GeoTIFF tags
  bool annotated = false;  ///< with a nodata value, a scale or a mask, which GDAL reads
  bool palette = false;
  bool deflated = false;          ///< the pixels or their mask; GDAL and OpenImageIO do not verify those
  bool predicted_floats = false;  ///< as most elevation models are, and as GDAL decodes slowly
  int mask_directory = 0;         ///< 0 if there is no internal mask
  int orientation = 1;
};

[[nodiscard]] TiffTraits examine_tiff(const Path& path);

}  // namespace normbake
