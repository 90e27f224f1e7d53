#pragma once

#include <set>
#include <unordered_set>

#include "pipeline/plan/own_outputs.h"
#include "pipeline/plan/task.h"

namespace normbake {

using ProvenanceOf = std::function<Provenance(const Path&)>;

/// Files that are baked with the same options: the tiles of one surface, or files that are each a surface.
struct InputGroup {
  const Job* job = nullptr;  ///< with the overrides that match them
  std::vector<InputMatch> files;
  bool is_tile_set = false;
  std::string error;  ///< why nothing can be baked. `files` are inputs all the same
};

/// Finds the files that the inputs of a run's jobs stand for.
class JobInputs {
 public:
  JobInputs(std::span<const Job> jobs, const ProvenanceOf& provenance)
      : jobs_(jobs), output_names_(jobs), provenance_(provenance) {}

  /// In the order of the job's inputs, without outputs and what is excluded. Throws if overrides cannot be applied.
  [[nodiscard]] std::vector<InputGroup> find(const Job& job);
  /// Call it once all jobs have been through `find`.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  [[nodiscard]] std::vector<InputGroup> find_surfaces(const Job& job);
  void add_tile_sets(const Job& job, const JobInput& input, std::vector<InputMatch> tiles,
                     std::vector<InputGroup>& groups);
  void add_mosaics(const Job& job, std::vector<InputMatch> files, std::vector<InputGroup>& groups);
  /// Wildcards pass over outputs. Throws if nothing is left.
  [[nodiscard]] std::vector<InputMatch> find_files(const Job& job, const JobInput& input) const;
  [[nodiscard]] bool is_output(const Path& path) const;
  /// The same for a normal map, whose content cannot tell.
  [[nodiscard]] bool is_output_by_name(const Path& path) const;
  [[nodiscard]] std::unordered_set<std::string> list_outputs() const;

  std::span<const Job> jobs_;
  OutputNames output_names_;
  const ProvenanceOf& provenance_;
  mutable std::optional<std::unordered_set<std::string>> all_outputs_;
  std::set<const Value*> matched_overrides_;
  std::vector<std::string> warnings_;
};

}  // namespace normbake
