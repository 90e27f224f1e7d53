#include "pipeline/plan/memory_plan.h"

#include "pipeline/formats/formats.h"
#include "pipeline/formats/strip_compressor.h"
#include "pipeline/plan/bands.h"
#include "pipeline/plan/branches.h"

namespace normbake {
namespace {

void add_output_needs(const PlannedOutput& output, int band_rows, MemoryNeeds& needs) {
  constexpr uint64_t kCompressorBytes = 1 << 20;
  constexpr uint64_t kTableBytesPerTile = 64;
  const OutputLayout& layout = output.layout;
  const int rows = std::min(band_rows, layout.size.height);
  const uint64_t row_bytes = static_cast<uint64_t>(layout.size.width) * layout.packing.pixel_bytes();
  // A band packed, predicted and compressed; its mip levels can add as much again.
  const int copies = layout.levels > 1 ? 4 : 3;
  const uint64_t rivals = layout.compression == Compression::small ? 3 : 0;  // results of which the smallest is kept
  needs.each_slot += kCompressorBytes + (copies + rivals) * row_bytes * rows;

  const Writer* writer = find_writer(output.path);
  if (writer == nullptr) return;
  if (writer->mips) needs.fixed += layout.size.pixels() / tile_size_of(layout).pixels() * kTableBytesPerTile;
  if (writer->held_whole) {
    // What libwebp takes for noise: the picture, its copy, a chain of matches, the lists of tokens and the file.
    const uint64_t bytes_per_pixel = layout.compression == Compression::small ? 36 : 24;
    needs.fixed += bytes_per_pixel * layout.size.pixels();
  }
}

void add_mip_needs(std::span<const PlannedOutput> outputs, Size size, int band_rows, MemoryNeeds& needs) {
  std::vector<const OutputLayout*> layouts;
  for (const PlannedOutput& output : outputs) layouts.push_back(&output.layout);
  for (const Branch& branch : branches_of(layouts, size)) {
    if (branch.carried.empty()) continue;
    const int width = 2 * branch.reduction.first_width();  // of all levels together
    const int rows = std::min(band_rows, size.height);
    needs.each_slot += SumRows::bytes(branch.carried, width, rows) + SumRows::bytes(branch.carried, size.width, 1);
    needs.fixed += 2 * SumRows::bytes(branch.carried, width, rows);
  }
}

/// The most that any `window` rows of `padded` need, starting at multiples of `step`.
uint64_t largest_window(const Source& source, const Rect& padded, int window, int step) {
  constexpr int kMostSamples = 2048;
  // An odd factor, so that the samples do not all fall alike on blocks whose height is a power of two.
  const int windows = divide_up(padded.height, step);
  step *= divide_up(windows, kMostSamples) | 1;
  uint64_t largest = 0;
  for (int y = padded.y; y < std::min(padded.bottom(), source.size().height); y += step) {
    largest = std::max(largest, source.block_bytes(Rect{padded.x, y, padded.width, window}.clipped(padded)));
  }
  return largest;
}

bool is_forward_only(const Source& source) {
  bool found = false;
  source.visit_files(Rect::of(source.size()),
                     [&](const ImageFile& file, const Rect&) { found |= file.layout.forward_only; });
  return found;
}

}  // namespace

MemoryPlan fit_slots(const MemoryNeeds& needs, int height, int band_rows, uint64_t budget) {
  const int wanted = slots_for(height, band_rows);
  MemoryPlan plan;
  for (int slots = wanted; slots > 0; slots = slots * 3 / 4) {
    const uint64_t cache = needs.cache(slots);
    plan = {.slots = slots,
            .cache_bytes = cache,
            .total_bytes = needs.fixed + slots * needs.each_slot + cache,
            .at_full_speed = slots == wanted};
    if (plan.total_bytes <= budget - budget / 16) break;  // the allocator keeps some of what is freed
  }
  return plan;
}

MemoryNeeds needs_of_reading(const Source& source, const PlaneBaker& baker, const Rect& area, int band_rows) {
  const Footprint footprint = baker.footprint(area);
  const Rect padded = area.grown(footprint.columns, footprint.rows);
  MemoryNeeds needs{.each_slot = baker.scratch_bytes({area.x, area.y, area.width, std::min(band_rows, area.height)})};
  needs.cache = [&source, padded, band_rows, halo = footprint.rows](int slots) {
    return largest_window(source, padded, slots * band_rows + 2 * halo, band_rows);
  };

  uint64_t parallel_decoder = 0;
  uint64_t serial_decoder = 0;
  source.visit_files(padded.clipped(Rect::of(source.size())), [&](const ImageFile& file, const Rect&) {
    const bool is_serial = file.layout.forward_only || file.block == file.layout.size;
    uint64_t& bytes = is_serial ? serial_decoder : parallel_decoder;
    bytes = std::max(bytes, file.layout.decoder_bytes);
  });
  needs.fixed += serial_decoder;
  needs.each_slot += parallel_decoder + source.reader_bytes(padded.width);
  return needs;
}

void add_needs_of_outputs(std::span<const PlannedOutput> outputs, Size size, int band_rows, MemoryNeeds& needs) {
  for (const PlannedOutput& output : outputs) add_output_needs(output, band_rows, needs);
  add_mip_needs(outputs, size, band_rows, needs);
}

MemoryPlan plan_memory(const Source& source, const PlaneBaker& baker, const Rect& area, int band_rows,
                       std::span<const PlannedOutput> outputs, uint64_t budget) {
  MemoryNeeds needs = needs_of_reading(source, baker, area, band_rows);
  add_needs_of_outputs(outputs, area.size(), band_rows, needs);
  MemoryPlan plan = fit_slots(needs, area.height, band_rows, budget);
  // The first band needs the last row. Keeping what lies between saves decoding it twice.
  if (baker.footprint(area).edges.y.first == Edge::wrap && area.size() == source.size() && is_forward_only(source)) {
    const uint64_t extra = source.block_bytes(area) - plan.cache_bytes;
    if (plan.total_bytes + extra <= budget) {
      plan.cache_bytes += extra;
      plan.total_bytes += extra;
    }
  }
  return plan;
}

}  // namespace normbake
