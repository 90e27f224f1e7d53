// Compares two builds of the command in interleaved runs, and fails on a real regression.
#include <fmt/core.h>

#include <cstdio>
#include <regex>

#include "bench/measure.h"
#include "bench/statistics.h"

namespace normbake::bench {
namespace {

/// Returns whether the new build is worse.
bool compare(const Workload& workload, const std::string& old_program, const std::string& new_program) {
  constexpr size_t kPairsPerLook = 12;
  constexpr size_t kMostPairs = 240;
  run_script(workload.prepare);
  const Contender run_old = through_command(workload, old_program);
  const Contender run_new = through_command(workload, new_program);
  Measurement before = run_old();
  Measurement after = run_new();
  std::vector<double> ratios;
  std::vector<double> times;
  std::vector<double> memory_ratios;
  Verdict verdict;
  while (!verdict.is_settled() && ratios.size() < kMostPairs) {
    // The order alternates, so that neither gains from what the other leaves warm.
    if (ratios.size() % 2 == 0) before = run_old();
    after = run_new();
    if (ratios.size() % 2 == 1) before = run_old();
    ratios.push_back(after.seconds / before.seconds);
    times.push_back(before.seconds);
    memory_ratios.push_back(static_cast<double>(after.peak_bytes) / static_cast<double>(before.peak_bytes));
    if (ratios.size() % kPairsPerLook == 0) verdict = Verdict::of(ratios);
  }
  const bool writes = before.output_bytes > 0;
  const double size = writes ? static_cast<double>(after.output_bytes) / static_cast<double>(before.output_bytes) : 1;
  const double memory = median(memory_ratios);
  const char* fault = nullptr;
  if (memory > 1.5) fault = "MORE MEMORY";
  if (size > Verdict::kThreshold) fault = "LARGER";
  if (verdict.is_regression()) fault = "SLOWER";
  const char* otherwise = verdict.is_clear() ? "ok" : "too noisy to tell";
  fmt::print("| {} | {:.4f} s | {:.3f} | {:.3f} to {:.3f} | {} | {:.3f} | {:.2f} | {} |\n", workload.name,
             median(times), verdict.ratio, verdict.low, verdict.high, ratios.size(), size, memory,
             fault != nullptr ? fault : otherwise);
  std::fflush(stdout);
  return fault != nullptr;
}

int run(const std::vector<std::string>& words) {
  if (words.size() < 2 || words.size() > 3) throw std::runtime_error("usage: normbake-regress OLD NEW [REGEX]");
  const std::string old_program = std::filesystem::absolute(words[0]);
  const std::string new_program = std::filesystem::absolute(words[1]);
  const std::regex filter(words.size() == 3 ? words[2] : "/2048$|one-file");
  enter_work_folder();
  fmt::print(
      "| Workload | Old time | New/old | 99.9% interval | Pairs | Size | Memory | Verdict |\n| --- | --- | --- | --- | "
      "--- | --- | --- | --- |\n");
  int compared = 0;
  int worse = 0;
  for (const Workload& workload : workloads()) {
    if (!std::regex_search(workload.name, filter)) continue;
    ++compared;
    worse += compare(workload, old_program, new_program) ? 1 : 0;
  }
  if (compared == 0) throw std::runtime_error("no workload has such a name");
  fmt::print("\n{} of {} workloads regressed\n", worse, compared);
  return worse > 0 ? 1 : 0;
}

}  // namespace
}  // namespace normbake::bench

int main(int argc, char** argv) try {
  return normbake::bench::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
