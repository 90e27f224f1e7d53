#pragma once

#include <array>

namespace normbake {

/// Four rows of one channel, with values in 0..1. Each may be read `kRowSlack` values past its last block.
using BlockRows = std::array<const float*, 4>;

/// One channel of a decoded 4x4 block: row by row, in 0..1.
using BlockValues = std::array<float, 16>;

}  // namespace normbake
