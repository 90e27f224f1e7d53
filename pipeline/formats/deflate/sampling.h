#pragma once

#include <array>
#include <cstdint>

#include "pipeline/platform/bytes.h"

namespace normbake {

/// Where a sample of `length` bytes starts in the `cell`th run of `cell_size` bytes. Its place in the cell moves on by
/// the golden ratio, which keeps samples from lining up in a column whatever the image's width.
[[nodiscard]] inline size_t sample_start(size_t cell, size_t cell_size, size_t length) {
  constexpr uint32_t kGoldenFraction = 0x9e3779b9;
  const uint64_t fraction = static_cast<uint32_t>(cell * kGoldenFraction);
  return cell * cell_size + (fraction * (cell_size - length) >> 32U);
}

struct Histogram {
  std::array<uint32_t, 256> counts{};
  size_t total = 0;
};

/// Counts about `sample_bytes`, in short runs from all over `in`. It may leave out the last few bytes of any input.
[[nodiscard]] Histogram sample_histogram(ByteSpan in, size_t sample_bytes);

}  // namespace normbake
