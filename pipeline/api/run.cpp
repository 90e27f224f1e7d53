#include "normbake/run.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <mutex>

#include "pipeline/api/job_spec.h"
#include "pipeline/job/document.h"
#include "pipeline/plan/bands.h"
#include "pipeline/platform/folder.h"
#include "pipeline/platform/threads.h"
#include "pipeline/run/batch.h"

namespace normbake {

const char* version() { return NORMBAKE_VERSION; }

RunResult run_job_file(const Path& path, const RunOptions& options) {
  std::mutex mutex;
  RunOptions guarded = options;
  std::optional<ListedFolders> folders;
  if (options.on_read) {
    folders.emplace();
    guarded.on_read = [&](const Path& read) {
      const std::lock_guard lock(mutex);
      options.on_read(read);
    };
  }
  const Value::Ptr document = parse_document(File::for_reading(path).read_text(kMaxJobFileBytes + 1), path.string());
  const std::vector<Job> jobs = read_jobs(*document, path.parent_path());
  RunResult result = run_jobs(jobs, path, guarded);
  if (folders) {
    options.on_read(path);
    std::ranges::for_each(jobs.front().file->included, options.on_read);
    std::ranges::for_each(folders->paths(), options.on_read);
  }
  return result;
}

RunResult run_job_text(const std::string& text, const Path& folder, const RunOptions& options) {
  return run_jobs(read_jobs(*parse_document(text, "job"), folder), std::nullopt, options);
}

RunResult run_job(const JobSpec& job, const RunOptions& options) {
  const Job checked = read_job(mapping_of(job), job.folder);
  return run_jobs({&checked, 1}, std::nullopt, options);
}

void bake_in_parallel(const Kernel& kernel, PlaneView<const float> heights, PlaneView<Normal> out) {
  const Rect whole = Rect::of(kernel.size());
  if (whole.empty()) return;
  const int rows = band_rows_for(whole.width, kernel.footprint(whole).rows);
  const auto bake_bands = [&] {
    tbb::parallel_for(0, divide_up(whole.height, rows), [&](int band) {
      bake_area(kernel, heights, Rect{0, band * rows, whole.width, rows}.clipped(whole), out);
    });
  };
  // The caller's own arena serves, unless it is larger than the limits allow.
  const int threads = affordable_threads(default_threads());
  if (tbb::this_task_arena::max_concurrency() <= threads) return bake_bands();
  with_threads(threads, bake_bands);
}

}  // namespace normbake
