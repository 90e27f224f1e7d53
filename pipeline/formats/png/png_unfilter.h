#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace normbake {

/// `png_unfilter` takes as long for fewer rows as for this many.
inline constexpr int kUnfilterRows = 16;

/// Undoes the filters of up to `kUnfilterRows` rows in place. Each row is a valid filter number and then as many bytes
/// as `above`, the unfiltered row before them (zeros for the first). `pixel_bytes` is at most 8.
void png_unfilter(std::span<uint8_t> rows, std::span<const uint8_t> above, size_t pixel_bytes);

}  // namespace normbake
