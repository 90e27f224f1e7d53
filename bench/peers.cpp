// Times whole processes side by side with the peers, and prints a Markdown table. It also leaves a chart, peers.svg.
#include <fmt/core.h>

#include <cstdio>
#include <fstream>
#include <optional>
#include <regex>

#include "bench/measure.h"
#include "bench/statistics.h"

namespace normbake::bench {
namespace {

/// The median time of each, from runs that take turns, with its largest memory.
std::vector<Measurement> take_turns(const std::vector<Contender>& contenders, int rounds) {
  std::vector<Measurement> results(contenders.size());
  std::vector<std::vector<double>> times(contenders.size());
  contenders[0]();  // warms the inputs
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < contenders.size(); ++i) {
      const Measurement run = contenders[i]();
      times[i].push_back(run.seconds);
      results[i] = {median(times[i]), std::max(results[i].peak_bytes, run.peak_bytes), run.output_bytes};
    }
  }
  return results;
}

struct Bar {
  std::string label;
  double speedup;
};

void write_chart(const std::vector<Bar>& bars) {
  constexpr int kRow = 22;
  constexpr double kLeft = 290;
  constexpr double kPerDoubling = 70;
  std::ofstream svg("peers.svg");
  svg << fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="760" height="{}" font-family="sans-serif" font-size="13">)"
      R"(<rect width="100%" height="100%" fill="white"/><text x="{}" y="18">Times as fast as the quickest peer (logarithmic)</text>)",
      kRow * (bars.size() + 2), kLeft);
  for (size_t i = 0; i < bars.size(); ++i) {
    const double length = std::max(1.0, kPerDoubling * std::log2(bars[i].speedup));
    const size_t top = kRow * (i + 1) + 8;
    svg << fmt::format(
        "\n"
        R"(<text x="{0}" y="{1}" text-anchor="end">{2}</text><rect x="{3}" y="{4}" width="{5:.0f}" height="16" fill="#7c7cf0"/>)"
        R"(<text x="{6:.0f}" y="{1}">{7:.1f}</text>)",
        kLeft - 8, top + 13, bars[i].label, kLeft, top, length, kLeft + length + 6, bars[i].speedup);
  }
  svg << "\n</svg>\n";
}

double megabytes(uint64_t bytes) { return static_cast<double>(bytes) / 1e6; }

void compare(const Workload& workload, int rounds, std::vector<Bar>& bars, std::string& notes) {
  run_script(workload.prepare);
  const Contender command = through_command(workload);
  std::vector contenders{command, through_command(workload, "normbake", {"--threads", "1"})};
  for (const Rival& rival : workload.rivals) contenders.push_back(through_script(rival.script));
  const std::vector<Measurement> results = take_turns(contenders, rounds);
  const Measurement& ours = results[0];

  std::string rivals;
  std::optional<Bar> closest;
  for (size_t i = 0; i < workload.rivals.size(); ++i) {
    const Rival& rival = workload.rivals[i];
    const Measurement& theirs = results[i + 2];
    const double speedup = theirs.seconds / ours.seconds;
    const bool is_peer = !rival.script.starts_with("normbake");
    rivals += fmt::format("{}{}: {:.3g} s, ", i > 0 ? "; " : "", rival.name, theirs.seconds);
    rivals += is_peer ? fmt::format("**{:.1f}x** as fast", speedup) : fmt::format("**{:.2f}x** its time", 1 / speedup);
    if (!is_peer || theirs.output_bytes == 0) continue;
    rivals += fmt::format(", {:.3f}x its size", megabytes(ours.output_bytes) / megabytes(theirs.output_bytes));
    if (!closest || speedup < closest->speedup) closest = {workload.name + " against " + rival.name, speedup};
  }
  if (closest) bars.push_back(*closest);
  fmt::print("| {} | {:.3g} s | {:.0f} | {:.0f} | {:.3g} | {:.2f}x | {} |\n", workload.name, ours.seconds,
             static_cast<double>(workload.pixels) / 1e6 / ours.seconds, megabytes(ours.peak_bytes),
             megabytes(ours.output_bytes), results[1].seconds / ours.seconds, rivals);
  std::fflush(stdout);
  if (workload.check.empty()) return;
  command();
  notes += fmt::format("- {}: {}", workload.name, run_script(workload.check));
}

void run(const std::vector<std::string>& words) {
  const std::regex filter(words.empty() ? "" : words[0]);
  const int rounds = words.size() > 1 ? std::max(1, std::stoi(words[1])) : 5;
  enter_work_folder();
  fmt::print(
      "| Workload | Time | Mpx/s | Peak MB | Output MB | All cores over one | Beside |\n| --- | --- | --- | --- | --- "
      "| --- | --- |\n");
  std::vector<Bar> bars;
  std::string notes;
  for (const Workload& workload : workloads()) {
    if (std::regex_search(workload.name, filter)) compare(workload, rounds, bars, notes);
  }
  clear_outputs();
  write_chart(bars);
  fmt::print("\n{}", notes);
}

}  // namespace
}  // namespace normbake::bench

int main(int argc, char** argv) try {
  normbake::bench::run({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\nusage: normbake-peers [REGEX [ROUNDS]]\n", error.what());
  return 2;
}
