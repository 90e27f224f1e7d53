// Job files of a material library that is up to date.
#include "bench/workload_parts.h"

namespace normbake::bench {
namespace {

constexpr const char* kOneOutput = "  outputs: 'out/{name}_normal.png'\n";
constexpr const char* kFourOutputs =
    "  outputs:\n"
    "    - 'out/{name}_normal.png'\n"
    "    - 'out/{name}_normal.ktx2'\n"
    "    - {path: 'out/T_{name}_N.dds', convention: unreal}\n"
    "    - {path: 'out/{name}_normal.tif', depth: 8}\n";

/// Each gives one material in ten an amplitude of its own.
std::string overrides_for(int materials) {
  std::string text = "  overrides:\n";
  for (int i = 0; i < materials; i += 10)
    text += fmt::format("    - {{match: '{}.*', amplitude: {}}}\n", i, 1 + i / 10);
  return text;
}

std::string job_file(const std::string& name) { return fmt::format("in/library-{}/job.yaml", name); }

/// A script that builds the library in a folder of its own, where it outlasts the clearing of `out`.
std::string build_library(const std::string& name, const Input& heights, const std::string& keys) {
  return fmt::format(
      "mkdir -p $(dirname {0})\ncat >{0} <<'END'\njobs:\n  kernel: planar\n  input: '../../{1}/{{name}}.png'\n{2}END\n"
      "normbake run {0} --prune --quiet 2>/dev/null\n",
      job_file(name), heights.folder(), keys);
}

Rival run_of(const std::string& title, const std::string& name) {
  return {title, fmt::format("exec normbake run {} --quiet", job_file(name))};
}

}  // namespace

void add_jobs(std::vector<Workload>& all) {
  // A run with nothing to do reads no pixels, so small images serve as well as large ones.
  const Input heights{"rough", {32, 32}, "png", scaled(2000)};
  all.push_back({.name = "2000-materials-up-to-date/32",
                 .prepare = heights.prepare() + build_library("one", heights, kOneOutput) +
                            build_library("four", heights, kFourOutputs) +
                            build_library("overrides", heights, kFourOutputs + overrides_for(heights.count)),
                 .pixels = heights.size.pixels() * heights.count,
                 .rivals = {run_of("without overrides", "four"), run_of("with one output, without overrides", "one")},
                 .other_command = {"run", job_file("overrides"), "--quiet"}});
}

}  // namespace normbake::bench
