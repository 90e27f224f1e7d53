#include "pipeline/formats/deflate/sampling.h"

namespace normbake {

Histogram sample_histogram(ByteSpan in, size_t sample_bytes) {
  // A whole number of pixels of any size, so that no channel is counted more than another.
  constexpr size_t kRun = 48;
  const size_t runs = std::min(in.size(), sample_bytes) / kRun;
  if (runs == 0) return {};

  // Neighbours are often equal, and would wait for each other in a single table.
  constexpr size_t kTables = 4;
  std::array<std::array<uint32_t, 256>, kTables> tables{};
  const size_t cell_size = in.size() / runs;
  for (size_t cell = 0; cell < runs; ++cell) {
    const std::byte* run = &in[sample_start(cell, cell_size, kRun)];
#pragma GCC unroll 48
    for (size_t i = 0; i < kRun; ++i) ++tables[i % kTables][static_cast<size_t>(run[i])];
  }

  Histogram histogram{.total = runs * kRun};
  for (const auto& table : tables) {
    for (size_t value = 0; value < table.size(); ++value) histogram.counts[value] += table[value];
  }
  return histogram;
}

}  // namespace normbake
