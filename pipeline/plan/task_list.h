#pragma once

#include <deque>
#include <span>

#include "pipeline/plan/assembly.h"
#include "pipeline/plan/job_inputs.h"
#include "pipeline/plan/path_claims.h"
#include "pipeline/plan/task.h"

namespace normbake {

/// The bakes of some jobs, in their order. A bake costs a few bytes until it is asked for.
class TaskList {
 public:
  /// Finds the jobs' inputs and names their outputs. A glob passes over what normbake has built.
  ///
  /// Throws if two bakes would write one path, or one would write over an input or `job_file`. What is wrong with
  /// the inputs themselves makes a task that has failed. `jobs` outlive the list. Where a job has fewer surfaces than
  /// there are `shards`, its large files are made in stripes.
  TaskList(std::span<const Job> jobs, const std::optional<Path>& job_file, const ProvenanceOf& provenance,
           const SurveyOptions& survey, VerdictStore* verdicts, int shards);

  [[nodiscard]] size_t size() const { return entries_.size(); }
  [[nodiscard]] Task operator[](size_t index) const;
  /// The task without its targets, which take time to name.
  [[nodiscard]] Task outline(size_t index) const;

  /// Whether every job could name all its outputs.
  [[nodiscard]] bool is_complete() const { return is_complete_; }
  /// Whether any task has the file as an input or a target.
  [[nodiscard]] bool names(const Path& path) const { return claims_.is_claimed(path); }
  /// The same, or it is one of the files that a target stands for. Call it from one thread.
  [[nodiscard]] bool uses(const Path& path) const;
  [[nodiscard]] const std::vector<std::unique_ptr<const Assembly>>& assemblies() const { return assemblies_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  /// Bakes that differ only in a number.
  struct Series {
    enum class Kind {
      each_file,  ///< the number is a file's, and that file is a surface
      whole,      ///< one bake of all the files
      each_tile,  ///< the number is a file's, and that file is a tile
      cut,        ///< the number counts `tile_size` squares, row by row
      assembly,   ///< the number is a part's
    };

    Kind kind;
    SurfaceFiles files;
    std::vector<const JobOutput*> outputs;
    std::shared_ptr<const Scene> scene;
    std::string error;
    const Assembly* assembly = nullptr;
  };

  struct Entry {
    uint32_t series;
    uint32_t number;
  };

  class Lister;

  [[nodiscard]] static Rect area_of_cut_tile(const Series& series, uint32_t number);

  std::deque<std::vector<InputMatch>> matches_;
  std::deque<Series> series_;
  std::vector<Entry> entries_;
  std::vector<std::unique_ptr<const Assembly>> assemblies_;
  PathClaims claims_;
  /// The sorted identities of the assemblies' other files. Only a run with orphans needs them.
  mutable std::optional<std::vector<uint64_t>> other_files_;
  std::vector<std::string> warnings_;
  bool is_complete_ = true;
};

}  // namespace normbake
