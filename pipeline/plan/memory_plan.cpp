#include "pipeline/plan/memory_plan.h"

#include "pipeline/formats/formats.h"
#include "pipeline/formats/strip_compressor.h"
#include "pipeline/run/band_pipeline.h"

namespace normbake {
namespace {

struct Needs {
  uint64_t fixed = 0;
  uint64_t each_slot = 0;
};

void add_output_needs(std::span<const PlannedOutput> outputs, Needs& needs) {
  constexpr uint64_t kCompressorBytes = 1 << 20;
  constexpr uint64_t kTableBytesPerTile = 64;
  bool mips = false;
  for (const auto& [path, layout] : outputs) {
    const Format& format = format_of(path);
    const int rows = std::min(layout.band_rows, layout.size.height);
    const uint64_t row_bytes = uint64_t{1} * layout.size.width * layout.packing.pixel_bytes();
    // A band packed, predicted and compressed; its mip levels can add as much again.
    needs.each_slot += kCompressorBytes + (layout.levels > 1 ? 4 : 3) * row_bytes * rows;
    if (format.mips) needs.fixed += layout.size.pixels() / tile_size_of(layout).pixels() * kTableBytesPerTile;
    if (format.held_whole) needs.fixed += 4 * row_bytes * layout.size.height;
    if (layout.levels > 1 && !std::exchange(mips, true)) {
      needs.each_slot += SumRows::bytes(layout.size.width, rows + 1);
      needs.fixed += 2 * SumRows::bytes(layout.size.width, rows);
    }
  }
}

/// The most that any `window` rows of `padded` need, starting at multiples of `step`.
uint64_t largest_window(const Source& source, const Rect& padded, int window, int step) {
  constexpr int kMostSamples = 2048;
  step *= divide_up(divide_up(padded.height, step), kMostSamples) | 1;
  uint64_t largest = 0;
  for (int y = padded.y; y < std::min(padded.bottom(), source.size().height); y += step) {
    largest = std::max(largest, source.block_bytes(Rect{padded.x, y, padded.width, window}.clipped(padded)));
  }
  return largest;
}

}  // namespace

MemoryPlan plan_memory(const Source& source, const Kernel& kernel, const Rect& area, int band_rows,
                       std::span<const PlannedOutput> outputs, uint64_t budget) {
  const Footprint footprint = kernel.footprint(area);
  const Rect padded = area.grown(footprint.columns, footprint.rows);
  Needs needs{0, kernel.scratch_bytes(area)};
  add_output_needs(outputs, needs);

  uint64_t parallel_decoder = 0;
  uint64_t serial_decoder = 0;
  bool forward_only = false;
  source.visit_files(padded.clipped(Rect::of(source.size())), [&](const ImageFile& file, const Rect&) {
    forward_only |= file.layout.forward_only;
    uint64_t& bytes = file.layout.forward_only || file.block == file.layout.size ? serial_decoder : parallel_decoder;
    bytes = std::max(bytes, file.layout.decoder_bytes);
  });
  needs.fixed += serial_decoder;
  needs.each_slot += parallel_decoder;

  const int wanted = slots_for(area.height, band_rows);
  MemoryPlan plan;
  for (int slots = wanted; slots > 0; slots = slots * 3 / 4) {
    const uint64_t cache = largest_window(source, padded, slots * band_rows + 2 * footprint.rows, band_rows);
    plan = {slots, cache, needs.fixed + slots * needs.each_slot + cache, slots == wanted};
    if (plan.total_bytes <= budget) break;
  }
  // The first band needs the last row. Keeping what lies between saves decoding it twice.
  if (forward_only && footprint.edges.y.first == Edge::wrap && area.size() == source.size()) {
    const uint64_t extra = source.block_bytes(area) - plan.cache_bytes;
    if (plan.total_bytes + extra <= budget) {
      plan.cache_bytes += extra;
      plan.total_bytes += extra;
    }
  }
  return plan;
}

}  // namespace normbake
