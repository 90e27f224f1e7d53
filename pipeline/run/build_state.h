#pragma once

#include <future>

#include "pipeline/run/journal.h"
#include "pipeline/run/task.h"

namespace normbake {

/// What a task's outputs are made from.
struct InputSummary {
  std::string hash;
  std::optional<Path> changed;  ///< a file whose content is not what the last run saw
};

/// What was built from what, in a hidden folder beside the job file. It is only a cache.
///
/// Content decides. A file's size, inode and times, the change time among them, only say when its content
/// need not be read again. Paths are kept relative to the job file, so the whole tree can move.
class BuildState final : public VerdictStore {
 public:
  struct Built {
    std::string scale;
    int64_t pixels = 0;
    uint64_t bytes = 0;
  };

  BuildState(const Path& job_file, bool writable, Cancel cancel);

  [[nodiscard]] Provenance provenance(const Path& path);

  [[nodiscard]] std::optional<Verdict> recall(const SurfaceFiles& files) override;
  void keep(const SurfaceFiles& files, const Verdict& verdict, const std::set<size_t>& consulted) override;

  /// Hashes the files that the task reads. Call it before the bake, so that an edit during it is seen next time.
  [[nodiscard]] InputSummary summarise_inputs(const Task& task);

  /// Why the target must be built; empty if it is up to date, and then `built` is filled in.
  [[nodiscard]] std::string reason_to_build(const Target& target, const InputSummary& inputs, Built& built);

  /// `file` is the output, committed and still open.
  void record(const Target& target, const InputSummary& inputs, const File& file, const Built& built);

  /// Returns a warning if the state could not be saved. `complete`: this run looked at every output.
  [[nodiscard]] std::string close(bool complete);

 private:
  struct Content {
    std::string hash;
    bool changed = false;
  };

  [[nodiscard]] std::string key_of(char kind, const Path& path) const;
  [[nodiscard]] std::string key_of_verdict(const SurfaceFiles& files) const;
  /// Empty if one of them cannot be read.
  [[nodiscard]] std::string hash_consulted(const SurfaceFiles& files, const std::string& indices);
  /// `is_input`: someone else writes the file, perhaps this very moment.
  [[nodiscard]] Content read_content(const Path& path, bool is_input);
  /// An image and the files behind it, looked at once in a run.
  [[nodiscard]] InputSummary summarise_image(const Path& path);

  Path folder_;
  Cancel cancel_;
  Journal journal_;
  Path working_folder_;
  std::mutex mutex_;
  std::map<std::string, std::shared_future<InputSummary>> images_;
};

}  // namespace normbake
