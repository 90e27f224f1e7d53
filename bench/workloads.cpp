#include "bench/workloads.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "bench/workload_parts.h"

namespace normbake::bench {
namespace {

Rival opencv(const Input& input, const std::string& depth = "16") {
  const std::string extension = depth == "half" ? "exr" : "png";
  if (input.count == 1)
    return {"OpenCV",
            fmt::format("opencv_planar {} out/0.{} {} {}", input.path(), extension, input.slope_per_code(), depth)};
  return {"OpenCV", fmt::format("ls {0} | xargs -P$(nproc) -I@ opencv_planar {0}/@ out/@ {1} {2}", input.folder(),
                                input.slope_per_code(), depth)};
}

Rival libvips(const Input& input, const std::string& settings = "") {
  return {"libvips", fmt::format("vips_planar {} 'out/0.png{}' {} 16", input.path(), settings, input.slope_per_code())};
}

void add_formats(std::vector<Workload>& all, int side) {
  const auto name = [&](const char* what) { return fmt::format("{}/{}", what, side); };
  const Input rough = square("rough", side);
  const Input rough_png = square("rough", side, "png");
  all.push_back(against(planar(name("png8"), rough, "png", {{"depth", "8"}}), {opencv(rough, "8")}));
  all.push_back(against(planar(name("exr"), rough, "exr"), {opencv(rough, "half")}));
  all.push_back(planar(name("tiff"), rough, "tif"));
  all.push_back(against(planar(name("from-png"), rough_png), {opencv(rough_png)}));

  Workload geotiff = from_geotiff(name("geotiff"), side, "tif");
  geotiff.rivals = {{"gdaldem hillshade", fmt::format("gdaldem hillshade -q {} out/0.tif", geotiff.input)}};
  add_new_gdal(geotiff, "gdal raster hillshade", fmt::format("gdal raster hillshade -q {} out/0.tif", geotiff.input));
  all.push_back(geotiff);

  Workload from_exr = planar(name("from-exr"), rough);
  from_exr.input = fmt::format("in/float-zip-{}.exr", rough.size.width);
  from_exr.prepare += fmt::format("[ -e {0} ] || oiiotool {1} -d float --scanline --compression zip -o {0}",
                                  from_exr.input, rough.path());
  all.push_back(from_exr);
  all.push_back(planar(name("jpeg"), rough, "jpg"));
}

/// The headline's bake, reached or written in other ways.
void add_ways(std::vector<Workload>& all, int side) {
  const Input rough = square("rough", side);
  const Rival plain = as_rival("plain bake", planar("", rough));
  Workload by_job_file = planar(fmt::format("job-file/{}", side), rough);
  by_job_file.by_job_file = true;
  all.push_back(against(by_job_file, {plain}));
  Workload tiles = planar(fmt::format("tile-size-256/{}", side), rough, "png", {{"tile-size", "256"}});
  tiles.output = "out/{x}_{y}.png";
  all.push_back(against(tiles, {plain}));
}

void add_inspections(std::vector<Workload>& all, int side) {
  const Input rough = square("rough", side);
  const std::string map = fmt::format("in/normals-{}.png", rough.size.width);
  const std::string other = fmt::format("in/normals-{}.tif", rough.size.width);
  const std::string prepare =
      rough.prepare() + fmt::format("[ -e {0} ] || normbake planar {2} --amplitude {3} --quiet -o {0} -o {1}", map,
                                    other, rough.path(), rough.amplitude());
  const std::vector<std::vector<std::string>> commands{
      {"check", map}, {"compare", map, other}, {"preview", map, "-o", "out/0.png"}};
  for (const std::vector<std::string>& command : commands) {
    all.push_back({.name = fmt::format("{}/{}", command[0], side),
                   .prepare = prepare,
                   .pixels = rough.size.pixels(),
                   .other_command = command});
  }
}

void add_kernels(std::vector<Workload>& all, int side) {
  const auto name = [&](const char* what) { return fmt::format("{}/{}", what, side); };
  const Input rough = square("rough", side);
  const Input level = square("level", side);
  const Rival plain = as_rival("plain bake", planar("", rough));
  const std::string size = std::to_string(rough.size.width);
  const int64_t pixels = rough.size.pixels();
  for (Workload workload : std::vector<Workload>{
           planar(name("blur8"), rough, "png", {{"blur", "8"}}),
           planar(name("blur32"), rough, "png", {{"blur", "32"}}),
           planar(name("blur128"), rough, "png", {{"blur", "128"}}),
           planar(name("detail64"), rough, "png", {{"detail", "0:1,4:1,16:1,64:1"}}),
           planar(name("nodata"), square("islands", side), "png", {{"alpha", "mask"}}),
           planar(name("nodata-blur8"), square("islands", side), "png", {{"alpha", "mask"}, {"blur", "8"}}),
           {name("spherical"), "", "spherical", rough.path(), "out/0.png", {{"amplitude", "38%"}}, pixels},
           {name("sphere"), "", "sphere", "", "out/0.png", {{"size", size}}, pixels},
           {name("centroid-disc32"),
            level.prepare(),
            "centroid",
            level.path(),
            "out/0.png",
            {{"radius", "32"}},
            pixels}}) {
    workload.prepare += rough.prepare();
    all.push_back(against(workload, {plain}));
  }
}

void add_compression(std::vector<Workload>& all) {
  for (const char* kind : {"rough", "smooth", "stones", "panels"}) {
    const Input input = square(kind, 4096);
    all.push_back(against(planar(fmt::format("small-{}/4096", kind), input, "png", {{"compression", "small"}}),
                          {libvips(input, "[compression=6,filter=all]")}));
  }
  for (const int side : {2048, 4096}) {
    const Input input = square("rough", side, "png");
    Workload bc5 = against(planar(fmt::format("bc5/{}", side), input, "dds"),
                           {{"nvcompress", fmt::format("nvcompress -tonormal -bc5 {} out/0.dds", input.path())}});
    bc5.check = fmt::format(
        "normbake planar {0} --amplitude {1} --quiet -o out/exact.exr --depth float\n"
        "normbake planar {0} --amplitude {1} --quiet -o out/8.png --depth 8; nvcompress -normal -bc5 out/8.png "
        "out/nv.dds >/dev/null\n"
        "mean() {{ normbake compare out/exact.exr $1 | awk '/^mean/ {{ print $2 }}'; }}\n"
        "echo \"mean error $(mean out/0.dds) degrees; nvcompress -normal -bc5 on the same normals $(mean out/nv.dds)\"",
        input.path(), input.amplitude());
    all.push_back(bc5);
  }
}

/// `count` by `count` tiles of `side` pixels that share their edges.
Workload tile_set(const std::string& name, int count, int side) {
  const std::string folder = fmt::format("in/tiles-{}-{}", count, side);
  return {.name = name,
          .prepare = fmt::format("[ -d {0} ] || normbake-samples rough {1} {1} uint16 {2} zip 1 {0}", folder,
                                 count * (side - 1) + 1, side),
          .kernel = "planar",
          .input = folder + "/height_x{x}_y{y}.png",
          .output = "out/{stem}.png",
          .options = {{"amplitude", "1000"}},
          .pixels = Size{count * side, count * side}.pixels()};
}

void add_batches(std::vector<Workload>& all) {
  const int side = scaled(1024);
  for (const char* kind : {"rough", "stones"}) {
    const Input textures{kind, {side, side}, "png", 64};
    all.push_back(against(planar(fmt::format("64-textures-{}/1024", kind), textures), {opencv(textures)}));
  }
  for (const int count : {1000, 10'000})
    all.push_back(
        planar(fmt::format("{}-files/128", count), {"rough", {scaled(128), scaled(128)}, "png", scaled(count)}));

  Workload tiles = tile_set("16x16-tiles/513", 16, scaled(512) + 1);
  Workload unrelated = tiles;
  unrelated.input = std::filesystem::path(tiles.input).replace_filename("*.png");
  tiles.options["overlap"] = "1";
  all.push_back(against(tiles, {as_rival("as unrelated files", unrelated)}));
}

/// Runs that have nothing to do. Their cost for each file must not grow with the number of files.
void add_nightly_runs(std::vector<Workload>& all) {
  std::vector runs{planar("2000-up-to-date/256", {"rough", {scaled(256), scaled(256)}, "png", scaled(2000)})};
  for (const int count : {10'000, 100'000}) {
    const Input textures{"rough", {16, 16}, "png", scaled(count)};
    runs.push_back(planar(fmt::format("{}-up-to-date/16", count), textures));
  }
  for (const int side : {63, 200})
    runs.push_back(tile_set(fmt::format("{0}x{0}-up-to-date/17", side), scaled(side), 17));
  for (Workload& run : runs) run.up_to_date = true;
  all.insert(all.end(), runs.begin(), runs.end());
}

void add_wide_vrt(std::vector<Workload>& all) {
  const Input source{"smooth", {scaled(81'920), scaled(2048)}};
  Workload file = planar("wide-vrt/81920x2048", source, "tif");
  file.input = fmt::format("in/striped-{}.tif", source.size.width);
  file.options.clear();
  Workload vrt = file;
  vrt.input += ".vrt";
  // Cropped, so that GDAL has to read it.
  vrt.prepare += fmt::format(
      "[ -e {1} ] || gdal_translate -q -a_scale 0.001 -a_srs EPSG:32632 -a_ullr 460000 {3} {4} 0 -co COMPRESS=DEFLATE "
      "{0} {1}\ngdal_translate -q -of VRT -srcwin 1 0 {5} {3} {1} {2}",
      source.path(), file.input, vrt.input, source.size.height, 460'000 + source.size.width, source.size.width - 1);
  all.push_back(against(vrt, {as_rival("the file itself", file)}));
}

void add_large_images(std::vector<Workload>& all) {
  for (const char* extension : {"png", "exr", "tif"}) {
    for (const Size size : {Size{8192, 2048}, Size{8192, 16384}, Size{65536, 1024}}) {
      all.push_back(planar(fmt::format("memory-{}/{}x{}", extension, size.width, size.height),
                           {"rough", {scaled(size.width), scaled(size.height)}}, extension));
    }
  }
  for (const int height : {2048, 16384})
    all.push_back(planar(fmt::format("memory-jpg/8192x{}", height), {"rough", {scaled(8192), scaled(height)}}, "jpg"));
  for (const int side : {2048, 8192})
    all.push_back(planar(fmt::format("webp/{}", side), square("rough", side), "webp"));
  all.push_back(planar("rough/16384", square("rough", 16384)));

  // One tile of panels, repeated. The larger has more than 2^32 pixels.
  for (const int side : {8192, 66'048}) {
    const int tiles = std::max(2, scaled(side) / 256);
    const std::string input = fmt::format("in/repeated-{}.tif", tiles);
    Workload repeated{fmt::format("repeated/{}", side),
                      fmt::format("normbake-samples repeat {} {}", tiles, input),
                      "planar",
                      input,
                      "out/0.tif",
                      {{"amplitude", "10"}},
                      int64_t{256} * 256 * tiles * tiles};
    repeated.check = fmt::format(
        "normbake-samples repeat 2 out/few.tif; normbake planar out/few.tif -o out/expected.tif --amplitude 10 "
        "--quiet\n"
        "corner() {{ gdal_translate -q -srcwin $2 $2 256 256 $1 out/$3.tif; }}\n"
        "corner out/0.tif 0 a; corner out/expected.tif 0 b; corner out/0.tif {} c; corner out/expected.tif 256 d\n"
        "cmp out/a.tif out/b.tif; cmp out/c.tif out/d.tif; rm {}; echo 'the first and the last tile are right'",
        256 * (tiles - 1), input);
    all.push_back(repeated);
  }
}

std::vector<Workload> make_workloads() {
  std::vector<Workload> all;
  const Input small = square("rough", 256, "png");
  all.push_back(against(planar("one-file/256", small),
                        {opencv(small), libvips(small), {"oiiotool --version", "oiiotool --version"}}));
  for (const int side : {2048, 8192}) {
    for (const char* kind : {"rough", "smooth", "stones", "panels"}) {
      const Input input = square(kind, side);
      all.push_back(against(planar(fmt::format("{}/{}", kind, side), input), {opencv(input)}));
      if (input.kind == "rough") all.back().rivals.push_back(libvips(input));
    }
    add_formats(all, side);
    add_kernels(all, side);
    add_ways(all, side);
    add_inspections(all, side);
  }
  add_relief(all);
  add_codecs(all);
  add_cog(all);
  add_pyramids(all);
  add_jobs(all);
  add_grids(all);
  add_compression(all);
  add_batches(all);
  add_nightly_runs(all);
  add_wide_vrt(all);
  add_large_images(all);
  return all;
}

}  // namespace

std::vector<std::string> Workload::command() const {
  if (!other_command.empty()) return other_command;
  std::vector<std::string> words{kernel, "--quiet", "-o", output};
  if (!input.empty()) words.push_back(input);
  for (const auto& [key, value] : options) words.insert(words.end(), {"--" + key, value});
  return words;
}

std::string Workload::job_text() const {
  std::string text = fmt::format("jobs:\n  - kernel: {}\n    outputs: '{}'\n", kernel, output);
  if (!input.empty()) text += fmt::format("    input: '{}'\n", input);
  for (const auto& [key, value] : options) text += fmt::format("    {}: {}\n", key, value);
  return text;
}

const std::vector<Workload>& workloads() {
  static const std::vector<Workload> all = make_workloads();
  return all;
}

int scaled(int side) { return environment("NORMBAKE_BENCH_QUICK", "").empty() ? side : std::max(16, side / 64); }

void enter_work_folder() {
  const std::filesystem::path folder = environment("NORMBAKE_BENCH_FOLDER", NORMBAKE_PROGRAMS "/bench/work");
  std::filesystem::create_directories(folder / "in");
  std::filesystem::current_path(folder);
  const std::string path = NORMBAKE_PROGRAMS ":" NORMBAKE_PROGRAMS "/bench:" + environment("PATH", "");
  ::setenv("PATH", path.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
}

}  // namespace normbake::bench
