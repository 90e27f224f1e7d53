#pragma once

#include <span>

#include "pipeline/run/task.h"

namespace normbake {

/// Finds the jobs' inputs and names their outputs. A glob passes over what normbake has built.
///
/// Throws if two bakes would write one path, or one would write over an input. What is wrong with the
/// inputs themselves makes a task that has failed.
[[nodiscard]] std::vector<Task> list_tasks(std::span<const Job> jobs,
                                           const std::function<Provenance(const Path&)>& provenance,
                                           const SurveyOptions& survey);

}  // namespace normbake
