#pragma once

#include <functional>

#include "bench/workloads.h"

namespace normbake::bench {

struct Measurement {
  double seconds = 0;
  uint64_t peak_bytes = 0;  ///< resident memory of the largest process
  uint64_t output_bytes = 0;
};

using Contender = std::function<Measurement()>;

/// Runs a script, unmeasured, and returns what it printed. Throws if it fails.
std::string run_script(const std::string& script);

/// Empties `out` and the build state, and waits for the disk, so that no run pays for the one before.
void clear_outputs();
[[nodiscard]] uint64_t output_bytes();

/// Each of these starts with an empty `out` and times a whole process.
[[nodiscard]] Contender through_command(const Workload& workload, const std::string& program = "normbake",
                                        const std::vector<std::string>& flags = {});
[[nodiscard]] Contender through_job_file(const Workload& workload, const std::string& program = "normbake",
                                         const std::vector<std::string>& flags = {});
[[nodiscard]] Contender through_script(const std::string& script);

}  // namespace normbake::bench
