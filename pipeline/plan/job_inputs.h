#pragma once

#include "pipeline/plan/own_outputs.h"
#include "pipeline/plan/task.h"

namespace normbake {

using ProvenanceOf = std::function<Provenance(const Path&)>;

/// Finds the files that the inputs of a run's jobs stand for.
class JobInputs {
 public:
  JobInputs(std::span<const Job> jobs, const ProvenanceOf& provenance) : output_names_(jobs), provenance_(provenance) {}

  /// Wildcards pass over outputs. Throws if nothing is left.
  [[nodiscard]] std::vector<InputMatch> find(const JobInput& input) const;

 private:
  [[nodiscard]] bool is_output(const Path& path) const;

  OutputNames output_names_;
  const ProvenanceOf& provenance_;
};

}  // namespace normbake
