#pragma once

#include "pipeline/job/path_pattern.h"
#include "pipeline/kernels/kernel_type.h"

namespace normbake {

struct JobInput {
  InputPattern pattern;
  Place place;
};

struct JobOutput {
  OutputTemplate path;
  Place place;
  Settings settings;                        ///< the job's, with this output's own on top
  std::optional<OutputTemplate> roughness;  ///< the image of it, if the output needs one
};

/// A job whose options are all valid and agree with each other. No image has been looked at.
struct Job {
  const KernelType* kernel = nullptr;
  Place place;
  Settings settings;
  std::vector<JobInput> inputs;
  std::vector<JobOutput> outputs;

  /// The size of what a kernel without input bakes; else empty.
  [[nodiscard]] Size size_without_input() const { return kernel->hints(settings).size; }
  [[nodiscard]] bool is_in_object_space() const { return kernel->is_in_object_space(settings); }
};

/// Reads a whole job file's document. Relative paths start at `folder`. Throws an `ErrorList` of its faults.
[[nodiscard]] std::vector<Job> read_jobs(const Value& document, const Path& folder);

/// Reads one job's map, with no defaults above it.
[[nodiscard]] Job read_job(const Value& job, const Path& folder);

}  // namespace normbake
