#pragma once

// Which overrides hold for which files.

#include "pipeline/plan/job_inputs.h"

namespace normbake {

/// Gives each group the job with the overrides that match its files, and splits groups of single files where those
/// differ. Adds the maps of these overrides to `matched`. Throws for one that makes a conflict, or that matches only a
/// part of a surface.
[[nodiscard]] std::vector<InputGroup> apply_overrides(const Job& job, std::vector<InputGroup> groups,
                                                      std::set<const Value*>& matched);

/// A warning for each override that has matched in none of the jobs.
[[nodiscard]] std::vector<std::string> describe_unmatched(std::span<const Job> jobs, std::set<const Value*> matched);

}  // namespace normbake
