#include "pipeline/inspect/inspection.h"

#include "pipeline/plan/memory_plan.h"
#include "pipeline/platform/too_little_memory.h"

namespace normbake {
namespace {

/// The decoded blocks under so many rows, and a decoder. A mosaic is wider in some places than in others.
uint64_t bytes_under(const Source& source, int rows) {
  constexpr int kMostPlaces = 64;
  const Size size = source.size();
  uint64_t decoder = 0;
  int block_rows = 0;
  source.visit_files(Rect::of(size), [&](const ImageFile& file, const Rect&) {
    decoder = std::max(decoder, file.layout.decoder_bytes);
    block_rows = std::max(block_rows, file.block.height);
  });
  uint64_t blocks = 0;
  for (int y = 0; y < size.height; y += std::max(rows, size.height / kMostPlaces))
    blocks = std::max(blocks, source.block_bytes({0, y, size.width, rows + block_rows + 1}));
  return blocks + decoder;
}

}  // namespace

BandPass plan_inspection(const std::vector<Reading>& readings, int band_rows, const InspectOptions& options) {
  constexpr uint64_t kBytesPerColumn = 512;  // rows of doubles, and a band of a picture
  const uint64_t budget = memory_budget(options.memory);
  const Size size = readings[0].source->size();
  const auto cache_bytes = [&](int slots) {
    uint64_t bytes = 0;
    for (const Reading& reading : readings) bytes += bytes_under(*reading.source, slots * band_rows);
    return bytes;
  };
  const MemoryNeeds needs{.each_slot = kBytesPerColumn * size.width, .cache = cache_bytes};
  const MemoryPlan plan = fit_slots(needs, size.height, band_rows, budget);
  if (plan.total_bytes > budget) throw TooLittleMemory(plan.total_bytes, budget);
  for (const Reading& reading : readings) reading.cache->reserve(bytes_under(*reading.source, plan.slots * band_rows));
  return {.size = size, .band_rows = band_rows, .slots = plan.slots, .cancel = options.cancel};
}

}  // namespace normbake
