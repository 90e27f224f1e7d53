#pragma once

#include <cstddef>

namespace normbake {

/// A bit for each of `width` values of a plane's row, set where it is at least `least`. A byte's highest bit comes
/// first, and the last byte's spare bits are 0.
void pack_mask_bits(const float* values, int width, float least, std::byte* out);

}  // namespace normbake
