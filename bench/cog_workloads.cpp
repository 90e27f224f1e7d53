#include "bench/workload_parts.h"

namespace normbake::bench {

/// normbake bakes and writes the COG. The peers only convert a finished normal map.
void add_cog(std::vector<Workload>& all) {
  constexpr int kSide = 8192;
  const Workload plain = from_geotiff("", kSide, "tif", {{"depth", "8"}});
  Workload cog = from_geotiff(fmt::format("cog/{}", kSide), kSide, "tif", {{"depth", "8"}, {"mips", "true"}});
  const std::string finished = fmt::format("in/normals-8-bit-{}.tif", square("rough", kSide).size.width);
  cog.prepare +=
      fmt::format("[ -e {0} ] || normbake planar {1} -o {0} --depth 8 --compression none", finished, cog.input);
  cog.rivals = {as_rival("plain GeoTIFF", plain)};
  const std::string options = "-co COMPRESS=DEFLATE -co LEVEL=1 -co PREDICTOR=2 -co NUM_THREADS=ALL_CPUS";
  add_new_gdal(cog, "gdal_translate", fmt::format("gdal_translate -q -of COG {} {} out/0.tif", options, finished));
  all.push_back(cog);

  for (const std::string map : {"normal", "occlusion"}) {
    Workload shared = from_geotiff(fmt::format("cog-shards-{}/{}", map, kSide), kSide, "tif",
                                   {{"depth", "8"}, {"mips", "true"}, {"map", map}});
    shared.output = "out/0.tif";
    shared.by_job_file = true;
    shared.check = time_four_shards(shared.output);
    all.push_back(shared);
  }
}

}  // namespace normbake::bench
