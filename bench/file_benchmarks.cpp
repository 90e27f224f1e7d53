// Each reader and each writer alone, on one thread; and the floor: moving the bytes and nothing else.
#include <fmt/core.h>

#include <chrono>

#include "bench/measure.h"
#include "bench/suite.h"
#include "normbake/planar.h"
#include "pipeline/formats/formats.h"
#include "pipeline/plan/bands.h"
#include "pipeline/run/band_pipeline.h"
#include "pipeline/surface/raster.h"
#include "tools/samples/surfaces.h"

namespace normbake::bench {
namespace {

using Clock = std::chrono::steady_clock;

Size image_size() { return {scaled(2048), scaled(2048)}; }

/// `convert` makes the file `$out` from `$in`.
void add_reader(const std::string& name, const std::string& convert) {
  const Size size = image_size();
  add_benchmark("read/" + name, size.pixels(), [=](benchmark::State& state) {
    const std::string path = fmt::format("in/read-{}/{}", size.width, name);
    run_script(
        fmt::format("export GDAL_PAM_ENABLED=NO; in=in/read-{0}/source.png out={1}\n"
                    "[ -e $in ] || normbake-samples rough {0} {0} uint16 0 zip 1 $in; [ -e $out ] || {2}",
                    size.width, path, convert));
    std::vector<double> row(size.width);
    while (state.KeepRunning()) {
      const Raster raster = Raster::open(path);
      const SourcePtr source = raster.source(interpret_heights(*raster.file, {}, {}, true).recipe);
      BlockCache cache;
      const std::unique_ptr<RowReader> reader = source->reader(cache);
      for (int y = 0; y < size.height; ++y) reader->read(0, y, row);
    }
  });
}

/// The parts of a writer's time that more cores may not shorten.
struct SerialSeconds {
  double ordered = 0;  ///< placing the bands, and finishing the file
  double writing = 0;  ///< done by any worker, but most file systems let in one writer at a time
};

double seconds_for(const std::function<void()>& work) {
  const auto start = Clock::now();
  work();
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void write_normals(const std::vector<Rows<float>>& planes, OpenOutput& output, SerialSeconds& seconds) {
  const Size size = output.layout.size;
  const std::vector<uint8_t> surface(size.width, 1);
  const std::unique_ptr<Compressor> compressor = output.encoder->make_compressor();
  const KernelRowAdapter adapter(output.layout.packing.planes(), size.width);
  Chunks chunks;
  HeldWrites held;
  for (int y = 0; y < size.height; ++y) {
    const NormalRow row{size.width, planes[0][y], planes[1][y], planes[2][y], planes[2][y], nullptr, surface.data()};
    compressor->add_row(0, y, adapter.planes_of(row), chunks);
    if ((y + 1) % output.layout.band_rows != 0 && y + 1 < size.height) continue;
    seconds.ordered += seconds_for([&] { output.band_output().place(chunks, held); });
    seconds.writing += seconds_for([&] { output.file.carry_out(held); });
    chunks.clear();
  }
  seconds.ordered += seconds_for([&] { output.encoder->finish(); });
}

void add_writer(const std::string& name, const OutputSettings& settings) {
  const Size size = image_size();
  add_benchmark("write/" + name, size.pixels(), [=](benchmark::State& state) {
    const std::vector<Normal> normals =
        bake(*planar_kernel(size, {250}), {samples::make_surface("rough", size).data(), size});
    std::vector<Rows<float>> planes;
    for (const auto component : {&Normal::x, &Normal::y, &Normal::z}) {
      const Rows<float>& plane = planes.emplace_back(size.width, size.height);
      for (int i = 0; i < size.pixels(); ++i) plane[i / size.width][i % size.width] = normals[i].*component;
    }
    const Path path = "out/" + name;
    SerialSeconds seconds;
    while (state.KeepRunning()) {
      OpenOutput output(path, plan_layout(path, settings, {size, band_rows_for(size.width, 1)}));
      write_normals(planes, output, seconds);
      state.counters["output_bytes"] = static_cast<double>(output.file.size());
    }
    state.counters["ordered_share"] = {seconds.ordered, benchmark::Counter::kIsRate};
    state.counters["write_share"] = {seconds.writing, benchmark::Counter::kIsRate};
  })->UseRealTime();
}

/// Reads the bytes of the headline bake's input, and writes as many as its output has.
void add_floor() {
  const Size size{scaled(8192), scaled(8192)};
  add_benchmark("floor/8192", size.pixels(), [size](benchmark::State& state) {
    std::vector<std::byte> band(static_cast<size_t>(size.width) * 64 * 11 / 2, std::byte{1});
    run_script(fmt::format("head -c {} /dev/urandom >in/floor; sync", 2 * size.pixels()));
    const File input = File::for_reading("in/floor");
    while (state.KeepRunning()) {
      state.PauseTiming();
      clear_outputs();
      state.ResumeTiming();
      OutputFile output("out/floor");
      for (int y = 0; y < size.height; y += 64) {
        input.read(uint64_t{2} * y * size.width, std::span(band).first(size_t{2} * 64 * size.width));
        output.append(band);
        output.start_writeback();
      }
      output.sync();
      output.commit();
    }
  })->UseRealTime();
}

}  // namespace

void register_file_benchmarks() {
  const std::string translate = "gdal_translate -q $in $out ";
  add_reader("plain.png", "cp $in $out");
  add_reader("interlaced.png", "convert $in -interlace PNG $out");
  add_reader("strips.tif", translate);
  add_reader("deflate-tiles.tif", translate + "-co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=2");
  add_reader("geo-zstd.tif", translate + "-of COG -co COMPRESS=ZSTD -a_ullr 0 9000 9000 0");
  add_reader("grid.asc", translate + "-of AAIGrid");
  add_reader("virtual.vrt", translate + "-of VRT");
  add_reader("headerless.r16", translate + "-of ENVI");
  for (const char* name : {"half.exr", "grey.jpg", "grey.tga", "grey.pgm"}) add_reader(name, "oiiotool $in -o $out");
  add_reader("lossless.webp", "convert $in -define webp:lossless=true -define webp:method=0 $out");

  for (const char* name :
       {"16.png", "half.exr", "16.tif", "bc5.dds", "bc5.ktx2", "8.tga", "8.jpg", "8.webp", "8.bmp", "points.csv"})
    add_writer(name, {.mips = false});
  for (const char* name : {"small.png", "small.exr", "small.tif"})
    add_writer(name, {.compression = Compression::small});
  for (const char* name : {"8.png", "8.tif"}) add_writer(name, {.depth = Depth::u8});
  for (const char* name : {"float.exr", "float.tif"}) add_writer(name, {.depth = Depth::f32});
  add_floor();
}

}  // namespace normbake::bench
