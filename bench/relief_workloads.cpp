// Maps other than the normal, and normal maps as input.
#include "bench/workload_parts.h"

namespace normbake::bench {
namespace {

Workload beside_gdal(const std::string& map, int side) {
  Workload workload =
      from_geotiff(fmt::format("{}/{}", map, side), side, "tif", {{"map", map}, {"compression", "none"}});
  workload.rivals = {{"gdaldem", fmt::format("gdaldem {} -q {} out/0.tif", map, workload.input)}};
  add_new_gdal(workload, "gdal raster", fmt::format("gdal raster {} -q {} out/0.tif", map, workload.input));
  return workload;
}

Workload occlusion(const Input& input, int radius) {
  const std::string name = fmt::format("occlusion{}/{}", radius, input.size.width);
  return planar(name, input, "png", {{"map", "occlusion"}, {"occlusion-radius", std::to_string(radius)}});
}

Workload four_maps(int side) {
  const Input rough = square("rough", side);
  std::string job = fmt::format("jobs:\n  - kernel: planar\n    input: {}\n    amplitude: {}\n    outputs:\n",
                                rough.path(), rough.amplitude());
  std::string one_by_one;
  int count = 0;
  for (const char* map : {"normal", "occlusion", "curvature", "occlusion,roughness,0"}) {
    job += fmt::format("      - {{path: out/{}.png, map: \"{}\"}}\n", ++count, map);
    one_by_one += fmt::format("normbake planar {} --amplitude {} --map {} -o out/{}.png --quiet\n", rough.path(),
                              rough.amplitude(), map, count);
  }
  const std::string file = fmt::format("four-maps-{}.yaml", side);
  return {.name = fmt::format("four-maps/{}", side),
          .prepare = fmt::format("{}echo '{}' > {}", rough.prepare(), job, file),
          .pixels = rough.size.pixels(),
          .rivals = {{"four bakes", one_by_one}},
          .other_command = {"run", file, "--force", "--quiet"}};
}

void add_conversions(std::vector<Workload>& all, int side) {
  const Input stones = square("stones", side);
  // Saved by another program, so that it has no record and its convention must be found.
  const std::string map = fmt::format("in/foreign-normals-{}.png", stones.size.width);
  const std::string prepare =
      stones.prepare() +
      fmt::format(
          "[ -e {0} ] || {{ normbake planar {1} --amplitude {2} --blur 1 --depth 8 --quiet -o in/own.png\n"
          "convert in/own.png -strip PNG24:{0}; rm in/own.png; }}",
          map, stones.path(), stones.amplitude());
  const int64_t pixels = stones.size.pixels();
  Workload bc5{fmt::format("convert-bc5/{}", side), prepare, "convert", map, "out/0.dds", {}, pixels};
  bc5.rivals = {{"nvcompress", fmt::format("nvcompress -normal -bc5 {} out/0.dds", map)}};
  bc5.check = fmt::format(
      "nvcompress -normal -bc5 {0} out/nv.dds >/dev/null\n"
      "mean() {{ normbake compare {0} $1 | awk '/^mean/ {{ print $2 }}'; }}\n"
      "echo \"mean error $(mean out/0.dds) degrees; nvcompress $(mean out/nv.dds)\"",
      map);
  all.push_back(bc5);

  Workload flip{fmt::format("convert-flip/{}", side),        prepare, "convert", map, "out/0.png",
                {{"convention", "directx"}, {"depth", "8"}}, pixels};
  flip.rivals = {{"OpenCV", fmt::format("opencv_flip_green {} out/0.png", map)},
                 {"oiiotool", fmt::format("oiiotool {} --mulc 1,-1,1 --addc 0,1,0 -d uint8 -o out/0.png", map)}};
  all.push_back(flip);
}

}  // namespace

void add_relief(std::vector<Workload>& all) {
  for (const int side : {2048, 8192}) {
    const Input rough = square("rough", side);
    const Rival plain = as_rival("plain bake", planar("", rough));
    all.push_back(beside_gdal("hillshade", side));
    all.push_back(beside_gdal("slope", side));
    for (const int radius : {32, 512}) all.push_back(against(occlusion(rough, radius), {plain}));
    all.push_back(four_maps(side));
    Workload tilt = planar(fmt::format("tilt/{}", side), rough);
    tilt.options = {{"tilt", "30"}};
    all.push_back(against(tilt, {plain}));
  }
  for (const int height : {2048, 16384}) {
    all.push_back(occlusion({"rough", {scaled(8192), scaled(height)}}, 32));
    all.back().name = fmt::format("memory-occlusion/8192x{}", height);
  }
  add_conversions(all, 4096);
}

}  // namespace normbake::bench
