#pragma once

#include <cstddef>
#include <cstdint>

#include "core/predictors.h"

namespace normbake {

/// Undoes a PNG row's filter in place. `above` is the unfiltered row before it; zeros for the first.
/// `pixel_bytes` is 1, 2, 3, 4, 6 or 8.
void png_unfilter(PngFilter filter, uint8_t* row, const uint8_t* above, size_t bytes, size_t pixel_bytes);

}  // namespace normbake
