#pragma once

#include <span>

#include "normbake/run.h"
#include "pipeline/plan/task_list.h"

namespace normbake {

/// For each weight, its shard (from 0), so that the shards' sums are close. Equal weights, such as a set's
/// tiles, go to the shards in runs, which lets a shard reuse the neighbours that it has decoded.
[[nodiscard]] std::vector<int> balance_shards(std::span<const int64_t> weights, int shards);

/// The indices of the shard's tasks. They depend on the job file and the inputs' headers, and on nothing
/// that another shard does. No shard has a join. Unless it `splits_assemblies`, one shard has all other parts of each.
[[nodiscard]] std::vector<size_t> tasks_of_shard(const TaskList& tasks, Shard shard, bool splits_assemblies,
                                                 Cancel cancel);

/// Adds the joins of each assembly that has a part among the `chosen`, which are and stay sorted.
void add_joins(const TaskList& tasks, std::vector<size_t>& chosen);

/// Tasks that run side by side.
struct Phase {
  std::vector<size_t> tasks;
  uint64_t shared_cache_bytes = 0;         ///< what tiles keep for their neighbours
  const Assembly* assembly = nullptr;      ///< if they are parts of one
  std::vector<std::vector<size_t>> joins;  ///< which follow them, stage by stage
};

/// One phase for all whole surfaces, and one for the tiles of each surface, in an order that decodes most
/// tiles once within `budget`.
[[nodiscard]] std::vector<Phase> plan_phases(const TaskList& tasks, std::span<const size_t> chosen, uint64_t budget);

}  // namespace normbake
