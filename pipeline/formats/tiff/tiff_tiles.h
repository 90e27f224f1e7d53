#pragma once

#include "pipeline/formats/encoder.h"

namespace normbake {

/// Whether the output is a Cloud Optimized GeoTIFF: a georeferenced one with mips.
[[nodiscard]] bool is_cog(const OutputLayout& layout);

/// The layout's `band_rows`, or more if a COG's tiles need it.
[[nodiscard]] int tiff_band_rows(const OutputLayout& layout);

/// At every level, and of the mask too.
[[nodiscard]] Size tiff_tile_size(const OutputLayout& layout);

/// In a COG, each tile has its size before it and its last bytes again behind it. This is the length of either.
[[nodiscard]] inline size_t tile_frame_bytes(const OutputLayout& layout) { return is_cog(layout) ? 4 : 0; }

/// Makes a chunk of each tile, with its frame. Under `Voids::mask`, a later chunk at the same place is its mask.
[[nodiscard]] std::unique_ptr<Compressor> make_tiff_compressor(const OutputLayout& layout);

}  // namespace normbake
