#include "pipeline/inspect/value_pass.h"

#include <mutex>

#include "core/measure/value_rows.h"

namespace normbake {

ValueReader::ValueReader(const ValueSet& set, int first_row, int rows) : row_(set.size().width) {
  set.channels[0].source->prefetch(*set.cache, {0, first_row, set.size().width, rows});
  for (const ValueChannel& channel : set.channels) readers_.push_back(channel.source->reader(*set.cache));
}

std::span<const double> ValueReader::read(size_t channel, int y) {
  readers_[channel]->read(0, y, row_);
  return row_;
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
  BandPass pass = plan_inspection({set.reading()}, band_rows_for(size.width, 0), options);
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
