// Terrain on another grid.
#include "bench/workload_parts.h"

namespace normbake::bench {
namespace {

/// Pixels of 1 m in Web Mercator are about as large as the input's, so this takes the wider filter.
Workload reprojection() {
  Workload workload =
      from_geotiff("grid/reproject", 8192, "tif",
                   {{"crs", "EPSG:3857"}, {"resolution", "1"}, {"map", "height"}, {"compression", "none"}});
  const std::string warp = fmt::format(
      "gdalwarp -q -overwrite -multi -wo NUM_THREADS=ALL_CPUS -r cubic -t_srs EPSG:3857 -tr 1 1 {} out/warped.tif",
      workload.input);
  workload.rivals.push_back({"gdalwarp", warp});
  add_new_gdal(workload, "new gdalwarp", warp);
  return workload;
}

/// The middle of the terrain at 1 m, within all of it at 4 m and in the next UTM zone.
Workload mixed_mosaic() {
  const int side = scaled(8192);
  Workload workload = from_geotiff("grid/mixed-mosaic", 8192, "tif", {{"mosaic", "true"}, {"crs", "EPSG:32632"}});
  const std::string folder = fmt::format("in/mixed-{}", side);
  workload.prepare += fmt::format(
      "[ -e {0}/fine.tif ] || {{ mkdir -p {0}; tiled='-co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=3'\n"
      "gdalwarp -q -overwrite -r average -t_srs EPSG:32633 -tr 4 4 -dstnodata -9999 $tiled {1} {0}/coarse.tif\n"
      "gdal_translate -q -srcwin {2} {2} {3} {3} $tiled {1} {0}/fine.tif; }}\n",
      folder, workload.input, side / 4, side / 2);
  workload.input = folder + "/*.tif";
  workload.output = "out/mosaic.tif";
  workload.rivals.push_back(
      {"gdalwarp, then normbake",
       fmt::format("gdalwarp -q -overwrite -multi -wo NUM_THREADS=ALL_CPUS -r cubic -t_srs EPSG:32632 -tr 1 1 {} "
                   "out/warped.tif; normbake planar out/warped.tif -o out/normals.tif",
                   workload.input)});
  return workload;
}

}  // namespace

void add_grids(std::vector<Workload>& workloads) {
  workloads.push_back(reprojection());
  workloads.push_back(mixed_mosaic());
}

}  // namespace normbake::bench
