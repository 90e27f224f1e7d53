#include "pipeline/inspect/value_pass.h"

#include <mutex>

#include "core/measure/value_rows.h"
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
    blocks = std::max(blocks, source.block_bytes({0, y, size.width, rows + block_rows}));
  return blocks + decoder;
}

}  // namespace

ValueReader::ValueReader(const ValueSet& set, int first_row, int rows) : row_(set.size().width) {
  set.channels[0].source->prefetch(*set.cache, {0, first_row, set.size().width, rows});
  for (const ValueChannel& channel : set.channels) readers_.push_back(channel.source->reader(*set.cache));
}

std::span<const double> ValueReader::read(size_t channel, int y) {
  readers_[channel]->read(0, y, row_);
  return row_;
}

BandPass plan_value_pass(const std::vector<const ValueSet*>& sets, int band_rows, const InspectOptions& options) {
  constexpr uint64_t kBytesPerColumn = 512;  // rows of doubles, and a band of a picture
  const uint64_t budget = memory_budget(options.memory);
  const Size size = sets[0]->size();
  const auto bytes_of = [&](const ValueSet* set, int slots) {
    return bytes_under(*set->channels[0].source, slots * band_rows);
  };
  const auto cache_bytes = [&](int slots) {
    uint64_t bytes = 0;
    for (const ValueSet* set : sets) bytes += bytes_of(set, slots);
    return bytes;
  };
  const MemoryNeeds needs{.each_slot = kBytesPerColumn * size.width, .cache = cache_bytes};
  const MemoryPlan plan = fit_slots(needs, size.height, band_rows, budget);
  if (plan.total_bytes > budget) throw TooLittleMemory(plan.total_bytes, budget);
  for (const ValueSet* set : sets) set->cache->reserve(bytes_of(set, plan.slots));
  return {.size = size, .band_rows = band_rows, .slots = plan.slots, .cancel = options.cancel};
}

std::vector<ValueSpan> find_spans(const ValueSet& set, const InspectOptions& options) {
  struct Tally {
    ValueRange range;
    int64_t voids = 0;

    void add(const Tally& other) {
      range.include(other.range);
      voids += other.voids;
    }
  };
  if (set.channels.empty()) return {};
  const Size size = set.size();
  std::vector<Tally> totals(set.channels.size());
  std::mutex mutex;
  BandPass pass = plan_value_pass({&set}, band_rows_for(size.width, 0), options);
  pass.produce = [&](int top, int rows, const PlaneSink&) {
    ValueReader reader(set, top, rows);
    std::vector<Tally> band(totals.size());
    for (int y = top; y < top + rows; ++y) {
      for (size_t k = 0; k < band.size(); ++k) {
        const std::span<const double> row = reader.read(k, y);
        band[k].add({range_of(row), count_voids(row)});
      }
    }
    const std::lock_guard lock(mutex);
    for (size_t k = 0; k < band.size(); ++k) totals[k].add(band[k]);
  };
  run_band_pass(pass, {});

  std::vector<ValueSpan> spans;
  for (size_t k = 0; k < totals.size(); ++k) {
    const ValueRange range = totals[k].range.empty() ? ValueRange{kNodata, kNodata} : totals[k].range;
    spans.push_back({.name = set.channels[k].name,
                     .unit = std::string(set.channels[k].style.unit),
                     .low = range.low + 0.0,  // so that -0 is 0, whichever band came first
                     .high = range.high + 0.0,
                     .share_void = static_cast<double>(totals[k].voids) / static_cast<double>(size.pixels())});
  }
  return spans;
}

}  // namespace normbake
