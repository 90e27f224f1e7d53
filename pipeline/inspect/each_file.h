#pragma once

#include <mutex>

#include "normbake/inspect_files.h"
#include "pipeline/inspect/normal_map.h"
#include "pipeline/plan/task.h"
#include "pipeline/platform/too_little_memory.h"

namespace normbake {

/// Calls `attempt` for each index below `count`, side by side, each with a share of the memory. One that returns false
/// is repeated at the end with all of it, and `is_alone`.
void attempt_each(size_t count, const InspectOptions& options,
                  const std::function<bool(size_t index, const InspectOptions& share, bool is_alone)>& attempt);

/// Lets `inspect(index, result, options)` fill in each result that has no problem yet. What it throws becomes that
/// result's problem. `on_result` gets them all, in order.
template <class Result, class Inspect>
void inspect_each(std::vector<Result>& results, const InspectOptions& options, const OnResult<Result>& on_result,
                  const Inspect& inspect) {
  std::mutex mutex;
  std::vector<bool> is_done(results.size());
  size_t reported = 0;
  attempt_each(results.size(), options, [&](size_t index, const InspectOptions& share, bool is_alone) {
    Result result = results[index];
    try {
      if (result.problems.empty()) inspect(index, result, share);
    } catch (const TooLittleMemory&) {
      if (!is_alone) return false;
      result.problems.push_back(describe_failure(result.path));
    } catch (const std::exception&) {
      options.cancel.check();
      result.problems.push_back(describe_failure(result.path));
    }
    const std::lock_guard lock(mutex);
    results[index] = std::move(result);
    is_done[index] = true;
    for (; reported < results.size() && is_done[reported]; ++reported) {
      if (on_result) on_result(results[reported]);
    }
    return true;
  });
}

/// A result that has only its path, and the problem if there is one.
template <class Result>
[[nodiscard]] Result result_for(const Path& path, const std::string& problem = {}) {
  Result result;
  result.path = path;
  if (!problem.empty()) result.problems.push_back(problem);
  return result;
}

}  // namespace normbake
