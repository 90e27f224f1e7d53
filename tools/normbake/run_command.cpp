#include <cmath>

#include "normbake/report.h"
#include "tools/normbake/console.h"

namespace normbake {
namespace {

Shard parse_shard(const std::string& text) {
  constexpr double kMostShards = 1'000'000;
  const std::vector<std::string> parts = split(text, '/');
  const double index = to_number(parts.front()).value_or(0);
  const double count = to_number(parts.back()).value_or(0);
  const bool are_whole = index == std::floor(index) && count == std::floor(count);
  if (parts.size() != 2 || !are_whole || index < 1 || index > count || count > kMostShards)
    throw Error("--shard cannot be '" + text + "'; it takes K/N, with K from 1 to N");
  return {static_cast<int>(index), static_cast<int>(count)};
}

ExitStatus run(const Arguments& arguments, Shard shard) {
  const std::filesystem::path job_file = arguments.at("JOB");
  RunConsole console(arguments);
  RunOptions options = console.options();
  options.prune = arguments.is_on("--prune");
  options.dry_run = arguments.is_on("--dry-run");
  options.shard = shard;
  std::optional<RunReport> report;
  if (const auto path = arguments.find("--report")) {
    report.emplace(*path, job_file, shard);
    options.on_bake = [&report, show = options.on_bake](const BakeResult& bake) {
      report->add(bake);
      show(bake);
    };
  }

  RunResult result;
  std::vector<std::string> refusals;
  try {
    result = run_job_file(job_file, options);
  } catch (const Error& error) {
    print_error(error);
    refusals = messages_of(error);
  }
  const ExitStatus status = refusals.empty() ? console.finish(result) : kBadUsage;
  if (report) report->finish(result, refusals);
  return status;
}

}  // namespace

Command run_command() {
  return {"run",
          "Build what is not up to date in a job file.",
          {"run assets.yaml", "run assets.yaml --dry-run", "run assets.yaml --shard 2/8 --report shard2.json"},
          {positional("JOB", "A YAML or JSON job file."),
           {"--dry-run", "", "List what would be built and why, and build nothing."},
           {"--force", "", "Build everything, up to date or not, and replace files that normbake did not make."},
           {"--prune", "", "Delete the files that this job file built and no longer makes."},
           {"--report", "FILE", "Write a JSON report, on failure too."},
           {"--shard", "K/N", "Do only share K (from 1) of N."}},
          [](const Arguments& arguments) -> Action {
            const Shard shard = parse_shard(arguments.find("--shard").value_or("1/1"));
            if (const auto report = arguments.find("--report")) check_report_path(*report);
            return [&arguments, shard] { return run(arguments, shard); };
          }};
}

}  // namespace normbake
