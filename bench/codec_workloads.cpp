// The block codecs and Zstandard, against BC5 and against other encoders.
#include "bench/workload_parts.h"

namespace normbake::bench {
namespace {

/// Makes `out/exact.exr`, and a shell function that gives a texture's mean error.
std::string error_tools(const Input& input) {
  return fmt::format(
      "normbake planar {} --amplitude {} --quiet -o out/exact.exr --depth float\n"
      "mean() {{ normbake compare out/exact.exr $1 | awk '/^mean/ {{ print $2 }}'; }}\n",
      input.path(), input.amplitude());
}

Workload against_bc5(const std::string& name, const Input& input, const std::map<std::string, std::string>& options) {
  const Rival bc5 = as_rival("BC5", planar("", input, "ktx2"));
  Workload workload = against(planar(name, input, "ktx2", options), {bc5});
  workload.check = error_tools(input) + "ours=$(mean out/0.ktx2)\n" + bc5.script + " --quiet\n" +
                   "echo \"mean error $ours degrees; BC5 $(mean out/0.ktx2)\"";
  return workload;
}

/// The command makes no mips and needs the normals baked for it, so both sides encode one level of the same ones.
Workload against_astcenc(const std::string& compression, const std::string& preset, int side) {
  const Input input = square("rough", side, "png");
  const std::string normals = fmt::format("in/normals-8-{}.png", input.size.width);
  const std::string command = fmt::format("astcenc -cl {} out/0.astc 4x4 -{} -normal -silent", normals, preset);
  Workload workload = against(planar(fmt::format("astc-{}/{}", preset, side), input, "ktx2",
                                     {{"codec", "astc"}, {"compression", compression}, {"mips", "false"}}),
                              {{"astcenc -" + preset, command}});
  workload.prepare += fmt::format("[ -e {0} ] || normbake planar {1} --amplitude {2} --quiet --depth 8 -o {0}\n",
                                  normals, input.path(), input.amplitude());
  workload.check = error_tools(input) + command + "\nastcenc -dl out/0.astc out/theirs.png -normal -silent\n" +
                   "echo \"mean error $(mean out/0.ktx2) degrees; astcenc's $(mean out/theirs.png)\"";
  return workload;
}

}  // namespace

void add_codecs(std::vector<Workload>& all) {
  const Input rough = square("rough", 4096, "png");
  all.push_back(against_bc5("eac/4096", rough, {{"codec", "eac"}}));
  all.push_back(against_bc5("bc3nm/4096", rough, {{"codec", "bc3nm"}}));
  all.push_back(against_bc5("bc5-zstd/4096", square("stones", 4096, "png"), {{"compression", "zstd"}}));
  all.push_back(planar("bc4/4096", rough, "dds", {{"map", "height"}}));
  all.push_back(against_astcenc("fast", "medium", 1024));
  all.push_back(against_astcenc("small", "thorough", 1024));
}

}  // namespace normbake::bench
