#include "pipeline/run/lanes.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>

namespace normbake {

int lanes_for(size_t count) {
  return static_cast<int>(std::min<size_t>(tbb::this_task_arena::max_concurrency(), count));
}

void in_lanes(size_t count, int most_lanes, const std::function<void(int lane, size_t index)>& work) {
  std::atomic<size_t> next = 0;
  const auto run_lane = [&](int lane) {
    // Isolation keeps a thread that waits for its bands from starting another lane beneath them.
    for (size_t i = next++; i < count; i = next++) tbb::this_task_arena::isolate([&] { work(lane, i); });
  };
  tbb::parallel_for(0, std::min(most_lanes, lanes_for(count)), run_lane, tbb::simple_partitioner());
}

}  // namespace normbake
