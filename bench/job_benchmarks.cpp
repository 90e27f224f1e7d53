// Every workload through the command, a job file and the library.
#include <malloc.h>

#include <fstream>

#include "bench/measure.h"
#include "bench/suite.h"
#include "normbake/run.h"

namespace normbake::bench {
namespace {

Measurement through_library(const Workload& workload) {
  clear_outputs();
  ::malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";  // restarts the count of peak memory
  const RunResult result = run_job_text(workload.job_text(), ".");
  if (!result.succeeded()) throw Error(workload.name + " failed");
  std::ifstream status("/proc/self/status");
  uint64_t kilobytes = 0;
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  status >> kilobytes;
  return {result.seconds, 1024 * kilobytes, output_bytes()};
}

void add_job(const Workload& workload, const std::string& way, const Contender& contender) {
  add_benchmark("job/" + workload.name + "/" + way, workload.pixels, [&workload, contender](benchmark::State& state) {
    run_script(workload.prepare);
    while (state.KeepRunning()) {
      const Measurement run = contender();
      state.SetIterationTime(run.seconds);
      state.counters["output_bytes"] = static_cast<double>(run.output_bytes);
      state.counters["peak_bytes"] = static_cast<double>(run.peak_bytes);
    }
    if (!workload.check.empty()) run_script(workload.check);
    clear_outputs();
  })->UseManualTime();
}

}  // namespace

void register_job_benchmarks() {
  for (const Workload& workload : workloads()) {
    if (!workload.other_command.empty()) {
      add_job(workload, "command", through_command(workload));
      continue;
    }
    add_job(workload, "job-file", through_job_file(workload));
    if (workload.up_to_date || workload.by_job_file) continue;
    add_job(workload, "command", through_command(workload));
    add_job(workload, "library", [&workload] { return through_library(workload); });
  }
}

}  // namespace normbake::bench
