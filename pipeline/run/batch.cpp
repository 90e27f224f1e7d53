#include "pipeline/run/batch.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <chrono>
#include <cmath>

#include "core/padded_rows.h"
#include "pipeline/base/too_little_memory.h"
#include "pipeline/read/side_files.h"
#include "pipeline/run/bake.h"
#include "pipeline/run/build_state.h"
#include "pipeline/run/progress_meter.h"
#include "pipeline/run/schedule.h"
#include "pipeline/run/task_list.h"
#include "pipeline/run/threads.h"

namespace normbake {
namespace {

using Clock = std::chrono::steady_clock;
using Status = BakeResult::Status;

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

std::vector<Path> inputs_of(const Task& task) {
  std::vector<Path> inputs;
  if (task.tile != nullptr) inputs.push_back(task.tile->path);
  if (!task.scene) {
    for (const InputMatch& file : task.files->files) inputs.push_back(file.path);
    return inputs;
  }
  const SceneView& view = task.scene->north_up();
  for (const Rect& area : areas_read(*view.setup.kernel, task.area)) {
    view.source->visit_files(area, [&](const ImageFile& file, const Rect&) {
      if (std::ranges::find(inputs, file.path) == inputs.end()) inputs.push_back(file.path);
    });
  }
  return inputs;
}

/// The memory of one of the tasks that run side by side.
struct Allowance {
  uint64_t bytes = 0;
  int lanes = 1;
  uint64_t shared_cache_bytes = 0;
};

class Batch {
 public:
  Batch(std::span<const Task> tasks, std::span<const size_t> chosen, BuildState* state, const RunOptions& options)
      : tasks_(tasks),
        state_(state),
        options_(options),
        cancel_(options.cancel),
        meter_(options, tasks, chosen),
        results_(tasks.size()) {}

  [[nodiscard]] BakeResult take_result(size_t index) { return std::move(results_[index]); }

  /// Each lane takes the next task. A lane with none left helps with the bands of the others.
  void run_phase(const Phase& phase, uint64_t budget) {
    if (phase.tasks.empty()) return;
    const int lanes = static_cast<int>(std::min<size_t>(tbb::this_task_arena::max_concurrency(), phase.tasks.size()));
    const uint64_t spare = budget - phase.shared_cache_bytes;
    std::atomic<size_t> next = 0;
    std::vector<std::atomic<bool>> put_off(phase.tasks.size());
    const auto lane = [&](int) {
      for (size_t i = next++; i < phase.tasks.size(); i = next++) {
        // Isolation keeps a thread that waits for its bands from starting another lane beneath them.
        put_off[i] = !tbb::this_task_arena::isolate([&] {
          return run_task(phase.tasks[i], {spare / lanes, lanes, phase.shared_cache_bytes});
        });
      }
    };
    tbb::parallel_for(0, lanes, lane, tbb::simple_partitioner());
    for (size_t i = 0; i < phase.tasks.size(); ++i) {
      if (put_off[i]) run_task(phase.tasks[i], {budget, 1, phase.shared_cache_bytes});
    }
    if (const auto& shared = tasks_[phase.tasks[0]].scene) shared->surface().cache().clear();
  }

 private:
  /// Returns false, having done nothing, if the task wants more than its share of the memory.
  bool run_task(size_t index, const Allowance& allowance) {
    const Task& task = tasks_[index];
    const auto start = Clock::now();
    BakeResult& result =
        results_[index] = {index, Status::failed, kKernelNames.of(task.files->job->kernel), inputs_of(task)};
    for (const Target& target : task.targets) result.outputs.push_back(target.path);
    result.error = task.error;
    try {
      cancel_.check();
      if (task.error.empty()) build(task, allowance, result);
    } catch (const TooLittleMemory&) {
      if (allowance.lanes > 1) return false;
      result.error = describe_failure(subject_of(task)) + kept_outputs(task);
    } catch (...) {
      if (cancel_.requested() && result.status != Status::built) result.status = Status::cancelled;
      if (result.status == Status::failed) result.error = describe_failure(subject_of(task)) + kept_outputs(task);
    }
    result.seconds = seconds_since(start);
    meter_.finish(result);
    return true;
  }

  [[nodiscard]] static std::string kept_outputs(const Task& task) {
    std::error_code error;
    if (task.targets.empty() || !std::filesystem::is_regular_file(task.targets[0].path, error)) return {};
    return task.targets.size() == 1 ? "; " + task.targets[0].path.string() + " was left as it was"
                                    : "; the outputs were left as they were";
  }

  std::vector<Target> stale_targets(const Task& task, const InputSummary& inputs, BakeResult& result) {
    if (state_ == nullptr || options_.force) {
      if (options_.force) result.reason = "forced";
      return task.targets;
    }
    std::vector<Target> stale;
    for (const Target& target : task.targets) {
      BuildState::Built built;
      const std::string reason = state_->reason_to_build(target, inputs, built);
      if (!reason.empty()) {
        stale.push_back(target);
        if (result.reason.empty()) result.reason = reason;
        continue;
      }
      result.scale = built.scale;
      result.pixels = built.pixels;
      result.bytes += built.bytes;
      if (!options_.dry_run) OutputFile::remove_leftovers(target.path);
    }
    return stale;
  }

  void build(const Task& task, const Allowance& allowance, BakeResult& result) {
    const InputSummary inputs = state_ != nullptr ? state_->summarise_inputs(task) : InputSummary();
    const std::vector<Target> stale = stale_targets(task, inputs, result);
    if (stale.empty()) {
      result.status = Status::up_to_date;
      return;
    }
    if (task.scene) return bake_scene(task, *task.scene, stale, inputs, allowance, result);
    const auto bake_after = [&](Look look) {
      bake_scene(task, Scene(*task.files, {allowance.bytes, cancel_, look}), stale, inputs, allowance, result);
    };
    try {
      bake_after(Look::glance);
    } catch (const Contradiction&) {
      meter_.start_again(result.index);
      bake_after(Look::whole);
    }
  }

  void bake_scene(const Task& task, const Scene& scene, std::span<const Target> stale, const InputSummary& inputs,
                  const Allowance& allowance, BakeResult& result) {
    const Rect area = task.scene ? task.area : Rect::of(scene.surface().size());
    const KernelSetup& setup = scene.north_up().setup;
    result.scale = setup.scale;
    result.pixels = area.size().pixels();

    const Bake bake(scene, area, stale, allowance.bytes);
    const MemoryPlan& memory = bake.memory();
    if (memory.total_bytes > allowance.bytes || (allowance.lanes > 1 && !memory.at_full_speed))
      throw TooLittleMemory(memory.total_bytes, allowance.bytes);
    if (options_.dry_run) {
      result.status = Status::would_build;
      return;
    }
    scene.surface().cache().reserve(allowance.shared_cache_bytes +
                                    memory.cache_bytes * (task.scene ? allowance.lanes : 1));
    const auto outputs = bake.run(
        [&](double share) {
          meter_.advance(result.index, share, std::llround(share * static_cast<double>(result.pixels)));
        },
        cancel_, state_ != nullptr ? PageCache::keep : PageCache::release);  // the state hashes each output
    result.status = Status::built;
    for (const auto& output : outputs) result.bytes += output->file.file().size();
    result.warning = setup.warning;
    // The kernel's warning is about a whole surface: one tile may well be all sky.
    if (result.warning.empty() && !task.scene) result.warning = setup.kernel->warning();
    for (size_t i = 0; state_ != nullptr && i < stale.size(); ++i) {
      state_->record(stale[i], inputs, outputs[i]->file.file(), {result.scale, result.pixels});
    }
  }

  std::span<const Task> tasks_;
  BuildState* state_;
  const RunOptions& options_;
  Cancel cancel_;
  ProgressMeter meter_;
  std::vector<BakeResult> results_;
};

RunResult run_in_arena(std::span<const Job> jobs, BuildState* state, const RunOptions& options) {
  const Cancel cancel(options.cancel);
  const uint64_t budget = options.memory > 0 ? options.memory : default_memory_budget();
  const std::vector<Task> tasks = list_tasks(
      jobs, [&](const Path& path) { return state != nullptr ? state->provenance(path) : Provenance::unknown; },
      {.memory = budget, .cancel = cancel, .look = Look::close, .store = state});
  const std::vector<size_t> chosen = tasks_of_shard(tasks, options.shard, cancel);

  Batch batch(tasks, chosen, state, options);
  for (const Phase& phase : plan_phases(tasks, chosen, budget)) batch.run_phase(phase, budget);
  RunResult result{.bakes_in_all_shards = tasks.size()};
  result.bakes.reserve(chosen.size());
  for (const size_t index : chosen) result.bakes.push_back(batch.take_result(index));
  return result;
}

}  // namespace

RunResult run_jobs(std::span<const Job> jobs, const std::optional<Path>& job_file, const RunOptions& options) {
  if (options.shard.index < 1 || options.shard.index > options.shard.count)
    throw Error("a shard is K/N, with K from 1 to N");
  const auto start = Clock::now();
  const Cancel cancel(options.cancel);
  forget_folder_listings();
  const auto state = job_file ? std::make_unique<BuildState>(*job_file, !options.dry_run, cancel) : nullptr;
  RunResult result;
  try {
    with_threads(options.threads, [&] { result = run_in_arena(jobs, state.get(), options); });
  } catch (const Error&) {
    if (!cancel.requested()) throw;
    result.bakes.emplace_back();  // stands for all that were not yet listed
  }
  if (state) {
    const std::string warning = state->close(options.shard.count == 1 && result.succeeded());
    if (!warning.empty()) result.warnings.push_back(warning);
  }
  result.seconds = seconds_since(start);
  return result;
}

}  // namespace normbake
