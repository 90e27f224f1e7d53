#include "bench/workload_parts.h"

#include <cstdlib>

namespace normbake::bench {

// NOLINTBEGIN(concurrency-mt-unsafe): the environment is used before any thread starts
std::string environment(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}
// NOLINTEND(concurrency-mt-unsafe)

Input square(const std::string& kind, int side, const std::string& extension) {
  return {kind, {scaled(side), scaled(side)}, extension};
}

Workload planar(const std::string& name, const Input& input, const std::string& extension,
                std::map<std::string, std::string> options) {
  options["amplitude"] = fmt::format("{}", input.amplitude());
  return {name,
          input.prepare(),
          "planar",
          input.path(),
          "out/{stem}." + extension,
          options,
          input.size.pixels() * input.count};
}

Workload from_geotiff(const std::string& name, int side, const std::string& extension,
                      std::map<std::string, std::string> options) {
  const Input rough = square("rough", side);
  Workload workload = planar(name, rough, extension);
  workload.input = fmt::format("in/geotiff-{}.tif", rough.size.width);
  workload.options = std::move(options);
  workload.prepare += fmt::format(
      "[ -e {0} ] || gdal_translate -q -ot Float32 -scale 0 65535 0 {4} -a_srs EPSG:32632 -a_ullr 500000 {2} {3} 0 "
      "-co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=3 {1} {0}\n",
      workload.input, rough.path(), rough.size.width, 500'000 + rough.size.width, rough.amplitude());
  return workload;
}

Rival as_rival(const std::string& name, const Workload& workload) {
  std::string script = "normbake";
  for (const std::string& word : workload.command()) script += " '" + word + "'";
  return {name, script};
}

Workload against(Workload workload, std::vector<Rival> rivals) {
  workload.rivals = std::move(rivals);
  return workload;
}

void add_new_gdal(Workload& workload, const std::string& name, const std::string& script) {
  const std::string prefix = environment("NORMBAKE_BENCH_GDAL", "");
  if (prefix.empty()) return;
  const std::string set_up = fmt::format("export PROJ_DATA='{0}/share/proj' PATH='{0}/bin':$PATH\n", prefix);
  workload.rivals.push_back({name, set_up + script});
}

std::string time_four_shards(const std::string& output) {
  return fmt::format(
      "milliseconds() {{ start=$(date +%s%N); normbake run job.yaml --quiet \"$@\"; "
      "echo $((($(date +%s%N) - start) / 1000000)); }}\n"
      "mv {0} whole; afresh() {{ rm -rf out/* .job.yaml.normbake; sync; }}\n"
      "afresh; one=$(milliseconds); afresh\n"
      "shards=$(for k in 1 2 3 4; do milliseconds --shard $k/4; done | xargs)\n"
      "cmp {0} whole; rm whole\n"
      "echo \"one run takes $one ms; four shards take $shards ms, and give the same bytes\"",
      output);
}

}  // namespace normbake::bench
