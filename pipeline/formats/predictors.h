#pragma once

// The reversible byte transforms that file formats apply before compression. Input and output do not overlap.

#include <cstddef>
#include <cstdint>
#include <span>

namespace normbake {

/// With the numbers that PNG gives them.
enum class PngFilter : uint8_t { none, sub, up, average, paeth };

/// Filters one row. `above` is the row before it, which `none` and `sub` do not read.
void png_filter(PngFilter filter, std::span<const std::byte> row, const std::byte* above, int pixel_bytes,
                std::byte* out);

/// TIFF's predictor for one row of a tile: 2 for samples of 1 or 2 bytes, 3 (floating point) for 4.
void tiff_predict(std::span<const std::byte> row, int channels, int sample_bytes, std::byte* out);

/// Undoes TIFF's predictor 2 for one row of samples of 1, 2, 4 or 8 bytes in the machine's order, in place.
void tiff_restore_integers(std::span<std::byte> row, int channels, int sample_bytes);

/// Undoes TIFF's predictor 3 for one row, in place. `scratch` is as long as the row.
void tiff_restore_floats(std::span<std::byte> row, int channels, int sample_bytes, std::byte* scratch);

/// OpenEXR's ZIP transform of one chunk: even bytes, then odd bytes, each less the one before, plus 128.
void exr_predict(std::span<const std::byte> chunk, std::byte* out);

}  // namespace normbake
