// Web pyramids, quadtrees, and an archive that shards share.
#include "bench/workload_parts.h"

namespace normbake::bench {
namespace {

constexpr int kPixelMetres = 2;

/// Writes a float deflate GeoTIFF in UTM near 46 degrees north. `column` and `row` place it in a mosaic.
std::string make_dem(const Input& rough, const std::string& path, int column = 0, int row = 0) {
  const int metres = kPixelMetres * rough.size.width;
  const int west = 460'000 + column * metres;
  const int north = 5'110'000 - row * metres;
  return fmt::format(
      "[ -e {0} ] || gdal_translate -q -ot Float32 -scale 0 65535 0 {1} -a_srs EPSG:32632 -a_ullr {2} {3} {4} {5} "
      "-co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=3 {6} {0}\n",
      path, kPixelMetres * rough.amplitude(), west, north, west + metres, north - metres, rough.path());
}

Workload web_pyramid(const std::string& name, const std::string& output, const std::string& map) {
  const Input rough = square("rough", 8192);
  const std::string input = fmt::format("in/utm-2m-{}.tif", rough.size.width);
  return {.name = name,
          .prepare = rough.prepare() + make_dem(rough, input),
          .kernel = "planar",
          .input = input,
          .output = output,
          .options = {{"zoom", "10,16"}, {"map", map}},
          .pixels = rough.size.pixels()};
}

std::string cut_by_gdal(const std::string& input) {
  return fmt::format("gdal raster tile -q --min-zoom 10 --max-zoom 16 --webviewer none {} out", input);
}

/// The terrain tiles, so copies of it join without a cliff.
Workload mosaic(const std::string& name, int columns, int rows) {
  const Input rough = square("rough", 4096);
  const std::string folder = fmt::format("in/mosaic-{}-{}x{}", rough.size.width, columns, rows);
  std::string prepare = rough.prepare() + fmt::format("mkdir -p {}\n", folder);
  for (int i = 0; i < columns * rows; ++i)
    prepare += make_dem(rough, fmt::format("{}/{}.tif", folder, i), i % columns, i / columns);
  return {.name = name,
          .prepare = prepare,
          .kernel = "planar",
          .input = folder + "/*.tif",
          .output = "out/{z}/{x}/{y}.png",
          .options = {{"mosaic", "true"}, {"zoom", "8,16"}, {"map", "hillshade"}},
          .pixels = rough.size.pixels() * columns * rows,
          .by_job_file = true};
}

}  // namespace

void add_pyramids(std::vector<Workload>& all) {
  const std::string folder = "out/{z}/{x}/{y}.png";
  Workload shade = web_pyramid("pyramid/hillshade", folder, "hillshade");
  add_new_gdal(shade, "gdal raster hillshade, then tile",
               fmt::format("gdal raster hillshade -q --overwrite {} in/shade.tif; {}; rm in/shade.tif", shade.input,
                           cut_by_gdal("in/shade.tif")));
  all.push_back(shade);

  Workload normals = web_pyramid("pyramid/normals", folder, "normal");
  const std::string baked = normals.input + ".normals.tif";
  normals.prepare += fmt::format("[ -e {0} ] || normbake planar {1} -o {0} --depth 8 --quiet\n", baked, normals.input);
  add_new_gdal(normals, "gdal raster tile, of finished normals", cut_by_gdal(baked));
  all.push_back(normals);

  Workload archive = web_pyramid("pyramid/pmtiles", "out/0.pmtiles", "normal");
  archive.by_job_file = true;
  archive.check = time_four_shards(archive.output);
  all.push_back(archive);

  all.push_back(mosaic("pyramid/mosaic-of-4", 2, 2));
  all.push_back(mosaic("pyramid/mosaic-of-40", 8, 5));

  const Input rough = square("rough", 8192);
  Workload quadtree = planar("quadtree/8192", rough, "png", {{"tile-size", "256"}, {"tile-border", "0,1"}});
  quadtree.output = "out/{level}/{x}_{y}.png";
  all.push_back(against(quadtree, {as_rival("plain bake", planar("", rough))}));
}

}  // namespace normbake::bench
