#pragma once

#include "pipeline/run/band_pipeline.h"
#include "pipeline/run/part_work.h"

namespace normbake {

/// The memory of one of the tasks that run side by side.
struct Allowance {
  uint64_t bytes = 0;
  int lanes = 1;
  uint64_t shared_cache_bytes = 0;  ///< beyond `bytes`: what tiles keep for their neighbours

  /// Whether a task could have more by waiting until the others have ended.
  [[nodiscard]] bool is_a_share() const { return lanes > 1 || shared_cache_bytes > 0; }
};

/// One task on its way.
struct Attempt {
  Task task;
  Allowance allowance;
  BakeResult result;
  std::vector<Target> stale;
  size_t replaced = 0;                               ///< how many of them have their new content
  std::vector<std::unique_ptr<OpenOutput>> outputs;  ///< complete, but neither flushed nor named
  std::vector<std::string> input_hashes;             ///< for each of `outputs`
  std::vector<std::string> hashes;                   ///< of `outputs`
  std::string warning;
  std::unique_ptr<PartOutputs> part;  ///< in place of `outputs`, for a part of an assembly
};

}  // namespace normbake
