#include "pipeline/run/progress_meter.h"

#include <utility>

namespace normbake {
namespace {

double weight_of(const Task& task) {
  const Size known = task.scene ? task.area.size() : task.files->job->settings.size.value_or(Size{});
  auto weight = static_cast<double>(1 + known.pixels());
  for (size_t i = 0; !task.scene && i < task.files->files.size(); ++i) {
    std::error_code error;
    const uint64_t bytes = std::filesystem::file_size(task.files->files[i].path, error);
    if (!error) weight += static_cast<double>(bytes);
  }
  return weight;
}

}  // namespace

ProgressMeter::ProgressMeter(const RunOptions& options, std::span<const Task> tasks, std::span<const size_t> chosen)
    : options_(options), weights_(tasks.size()), shares_done_(tasks.size()), progress_{.bakes = chosen.size()} {
  if (!options.on_progress) return;
  for (const size_t index : chosen) total_ += weights_[index] = weight_of(tasks[index]);
}

void ProgressMeter::advance(size_t task, double share, int64_t pixels) {
  const std::lock_guard lock(mutex_);
  shares_done_[task] += share;
  done_ += share * weights_[task];
  progress_.pixels += pixels;
  report();
}

void ProgressMeter::start_again(size_t task) {
  const std::lock_guard lock(mutex_);
  total_ += std::exchange(shares_done_[task], 0) * weights_[task];
}

void ProgressMeter::finish(const BakeResult& result) {
  const std::lock_guard lock(mutex_);
  total_ -= (1 - shares_done_[result.index]) * weights_[result.index];
  ++progress_.bakes_done;
  if (options_.on_bake) options_.on_bake(result);
  report();
}

void ProgressMeter::report() {
  progress_.fraction = progress_.bakes_done == progress_.bakes ? 1 : std::min(1.0, done_ / std::max(total_, 1.0));
  if (options_.on_progress) options_.on_progress(progress_);
}

}  // namespace normbake
