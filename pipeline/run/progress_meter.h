#pragma once

#include <mutex>
#include <span>

#include "normbake/run.h"
#include "pipeline/run/task.h"

namespace normbake {

/// Tells the caller how far a run is, one call at a time. A task that is not open yet is weighed by the size
/// of its files, since reading every header first would slow a run in which little has changed.
class ProgressMeter {
 public:
  ProgressMeter(const RunOptions& options, std::span<const Task> tasks, std::span<const size_t> chosen);

  /// The task has baked another `share` of itself, which was `pixels`.
  void advance(size_t task, double share, int64_t pixels);
  /// What the task has baked was in vain.
  void start_again(size_t task);
  /// Whatever the task has not baked is no longer expected.
  void finish(const BakeResult& result);

 private:
  void report();

  const RunOptions& options_;
  std::mutex mutex_;
  std::vector<double> weights_;
  std::vector<double> shares_done_;
  double total_ = 0;
  double done_ = 0;
  Progress progress_;
};

}  // namespace normbake
