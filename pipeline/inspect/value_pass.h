#pragma once

#include "normbake/inspect.h"
#include "pipeline/inspect/inspection.h"
#include "pipeline/inspect/value_channels.h"

namespace normbake {

/// Values of one size that come from the same blocks, with the cache that holds those.
struct ValueSet {
  std::vector<ValueChannel> channels;
  BlockCache* cache = nullptr;

  [[nodiscard]] Size size() const { return channels[0].source->size(); }
  [[nodiscard]] Reading reading() const { return {channels[0].source.get(), cache}; }
};

/// Reads one band of a set.
class ValueReader {
 public:
  ValueReader(const ValueSet& set, int first_row, int rows);
  /// Valid until the next call.
  [[nodiscard]] std::span<const double> read(size_t channel, int y);

 private:
  std::vector<std::unique_ptr<RowReader>> readers_;
  std::vector<double> row_;
};

/// One for each channel.
[[nodiscard]] std::vector<ValueSpan> find_spans(const ValueSet& set, const InspectOptions& options);

}  // namespace normbake
