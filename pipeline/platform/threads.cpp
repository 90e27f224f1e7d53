#include "pipeline/platform/threads.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <optional>

namespace normbake {

int default_threads(const GroupLimits& group) {
  return static_cast<int>(std::min<uint64_t>(tbb::info::default_concurrency(), group.cores));
}

void with_threads(int threads, const std::function<void()>& work) {
  // oneTBB knows no quota, and ends the process if it cannot start a thread.
  const int count = affordable_threads(threads > 0 ? threads : default_threads());
  std::optional<tbb::global_control> beyond_the_cores;
  if (count > tbb::info::default_concurrency())
    beyond_the_cores.emplace(tbb::global_control::max_allowed_parallelism, count);
  tbb::task_arena(count).execute(work);
}

}  // namespace normbake
