#include "pipeline/inspect/each_file.h"

#include "pipeline/platform/limits.h"
#include "pipeline/run/lanes.h"

namespace normbake {

void attempt_each(size_t count, const InspectOptions& options,
                  const std::function<bool(size_t index, const InspectOptions& share, bool is_alone)>& attempt) {
  const int lanes = std::max(1, lanes_for(count));
  const uint64_t share = std::max<uint64_t>(1, memory_budget(options.memory) / lanes);
  std::vector<std::atomic<bool>> is_put_off(count);
  in_lanes(count, lanes, [&](int /*lane*/, size_t i) {
    options.cancel.check();
    is_put_off[i] = !attempt(i, {share, options.cancel}, lanes == 1);
  });
  for (size_t i = 0; i < count; ++i) {
    if (is_put_off[i]) attempt(i, options, true);
  }
}

}  // namespace normbake
