#pragma once

#include <cstddef>
#include <span>

namespace normbake {

/// Replaces each sample by the wrapping sum of its channel up to there, which undoes the predictors of TIFF and EXR.
/// The samples have 1, 2, 4 or 8 bytes, in the machine's order.
void add_left(std::span<std::byte> row, int channels, int sample_bytes);

}  // namespace normbake
