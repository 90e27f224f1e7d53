#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace normbake {

/// TIFF's predictor for one row of a tile: 2 for samples of 1 or 2 bytes, 3 (floating point) for 4.
/// `out` does not overlap `row`.
void tiff_predict(std::span<const std::byte> row, int channels, int sample_bytes, std::byte* out);

/// Undoes TIFF's predictor 3 for one row, in place. `scratch` is as long as the row.
void tiff_restore_floats(std::span<std::byte> row, int channels, int sample_bytes, std::byte* scratch);

}  // namespace normbake
