#include "pipeline/inspect/each_file.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "pipeline/platform/limits.h"

namespace normbake {

void attempt_each(size_t count, const InspectOptions& options,
                  const std::function<bool(size_t index, const InspectOptions& share, bool is_alone)>& attempt) {
  const auto lanes = static_cast<int>(std::clamp<size_t>(count, 1, tbb::this_task_arena::max_concurrency()));
  const uint64_t share = std::max<uint64_t>(1, memory_budget(options.memory) / lanes);
  std::vector<std::atomic<bool>> is_put_off(count);
  std::atomic<size_t> next = 0;
  const auto run_lane = [&](int /*lane*/) {
    for (size_t i = next++; i < count; i = next++) {
      options.cancel.check();
      // Isolation keeps a thread that waits for its bands from starting another lane beneath them.
      tbb::this_task_arena::isolate([&] { is_put_off[i] = !attempt(i, {share, options.cancel}, lanes == 1); });
    }
  };
  tbb::parallel_for(0, lanes, run_lane, tbb::simple_partitioner());
  for (size_t i = 0; i < count; ++i) {
    if (is_put_off[i]) attempt(i, options, true);
  }
}

}  // namespace normbake
