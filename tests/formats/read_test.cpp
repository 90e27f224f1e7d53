// The same heights give the same normals, however they were saved.
#include <fmt/core.h>
#include <hwy/targets.h>

#include <cmath>
#include <random>

#include "pipeline/formats/gpu/gpu_containers.h"
#include "pipeline/formats/image_file.h"
#include "pipeline/formats/oiio/oiio_decoder.h"
#include "pipeline/formats/png/png_decoder.h"
#include "pipeline/formats/png/png_filter.h"
#include "pipeline/formats/png/png_unfilter.h"
#include "pipeline/formats/tiff/tiff_predictor.h"
#include "pipeline/platform/plugin.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

class Read : public Workspace {
 protected:
  /// Writes `base.png`, and its bake `expected.png`.
  static void start_from(const Image& heights) {
    write_image("base.png", heights);
    ok("normbake planar base.png -o expected.png --amplitude 3");
  }

  /// `convert` makes the file `name` from `base.png`.
  static void expect_same(const std::string& name, const std::string& convert, const std::string& flags = "",
                          double codes = 0) {
    SCOPED_TRACE(convert);
    ok(fmt::format("export GDAL_PAM_ENABLED=NO; out='{}'\n{}\nnormbake planar \"$out\" -o got.png --amplitude 3 {}",
                   name, convert, flags));
    EXPECT_TRUE(same_pixels("expected.png", "got.png", codes * 1.01 / 65535));
  }
};

TEST_F(Read, SixteenBitPngsOfEveryKind) {
  start_from(noise_image({83, 61}));
  const std::string deep = "convert base.png -define png:bit-depth=16 ";
  expect_same("a.png", deep + "PNG48:$out");
  expect_same("a.png", deep + "-interlace PNG $out");
  expect_same("a.png", deep + "-alpha set -channel A -evaluate set 40% PNG64:$out");
  expect_same("a.png", deep + "-interlace PNG -alpha set -channel A -evaluate set 40% PNG64:$out");
  expect_same("a.png", deep + "-set gamma 0.3 -interlace PNG $out");
  for (int filter = 0; filter < 5; ++filter)
    expect_same("a.png", fmt::format("pngtopnm base.png | pnmtopng -force -filter {} >$out", filter));
  expect_same("a.png",
              "pngtopnm base.png | pnmtopng -force -srgbintent perceptual -gamma 0.45 -comp_buffer_size 7 >$out");
  expect_same("a.pgm", "pngtopnm base.png >$out");
  expect_same("a.pgm", "pngtopnm -plain base.png >$out");
}

TEST_F(Read, EightBitFilesOfEveryKind) {
  start_from(noise_image({83, 61}, 2, 255, "uint8"));
  expect_same("a.png", "convert base.png PNG8:$out");
  expect_same("a.png", "convert base.png PNG48:$out", "", 1);
  expect_same("a.png", "pngtopnm base.png | pnmtopng -force -transparent =rgb:80/80/80 >$out");
  expect_same("a.tga", "oiiotool base.png -o $out");
  expect_same("a.bmp", "convert base.png -compress None BMP3:$out");
  expect_same("a.webp", "convert base.png -define webp:lossless=true $out");
  expect_same("a.webp", "convert base.png -alpha set -channel A -evaluate set 40% -define webp:lossless=true $out");
  expect_same("a.tif", "convert base.png PNG8:p.png; gdal_translate -q p.png $out");
  expect_same("a.tif", "gdal_translate -q -mo NOTE=annotated p.png $out");
  expect_same("a.tif", "convert base.png -negate $out; tiffset -s 262 0 $out");
}

TEST_F(Read, TiffsOfEveryLayout) {
  start_from(noise_image({150, 131}));
  for (const char* options :
       {"", "-co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=48 -co COMPRESS=DEFLATE -co PREDICTOR=2",
        "-co BLOCKYSIZE=7 -co COMPRESS=LZW", "-co BIGTIFF=YES -co ENDIANNESS=BIG -co COMPRESS=ZSTD",
        "-co COMPRESS=LERC", "-b 1 -b 1 -b 1 -co INTERLEAVE=BAND -co PHOTOMETRIC=RGB",
        "-b 1 -b 1 -b 1 -co INTERLEAVE=BAND -co PHOTOMETRIC=RGB -co TILED=YES -co BLOCKXSIZE=64 -co BLOCKYSIZE=64",
        "-b 1 -b 1 -b 1 -scale_2 0 65535 9 9 -scale_3 0 65535 7 0 -co PHOTOMETRIC=MINISBLACK",
        "-scale 0 65535 65535 0 -co PHOTOMETRIC=MINISWHITE"}) {
    expect_same("a.tif", fmt::format("gdal_translate -q {} base.png $out", options));
  }
  for (const char* options : {"-ot Float64", "-ot Float64 -co TILED=YES -co ENDIANNESS=BIG",
                              "-ot Float32 -co COMPRESS=DEFLATE -co PREDICTOR=3"}) {
    expect_same("a.tif", fmt::format("gdal_translate -q -scale 0 65535 0 1 {} base.png $out", options), "", 1);
  }
  expect_same("a.tif", "oiiotool base.png -d uint32 -o $out", "", 1);
}

TEST_F(Read, TheFloatPredictorChangesNothingInAGeoTiff) {
  const Field noise = Field::noise({150, 131}, 1);
  const auto coast = [&](int x, int y) {
    return x < 70 && y < 70 ? -9999 : 900 * noise.values[noise.index(x, y)] - 300;
  };
  write_image("base.tif", image_of(Field::of(noise.size, coast), "float"));
  const std::string place = "gdal_translate -q -a_srs EPSG:32632 -a_ullr 500000 1310 501500 0 base.tif ";
  const std::string tiled = "-co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=48 ";
  for (const std::string& options :
       {tiled + "-co COMPRESS=DEFLATE", tiled + "-co COMPRESS=ZSTD -co SPARSE_OK=YES -a_nodata -9999",
        tiled + "-co COMPRESS=LZW -mask 1 --config GDAL_TIFF_INTERNAL_MASK YES", tiled + "-co COMPRESS=LZW -b 1 -b 1",
        std::string("-co COMPRESS=LZW -co BLOCKYSIZE=7")}) {
    SCOPED_TRACE(options);
    ok(
        fmt::format("{0} {1} plain.tif; {0} {1} -co PREDICTOR=3 predicted.tif\n"
                    "normbake planar p*.tif --channel 0 -o '{{stem}}.png'; cmp plain.png predicted.png",
                    place, options));
  }
}

void expect_png_filters_undone() {
  std::mt19937 random(1);
  for (int trial = 0; trial < 600; ++trial) {
    const size_t pixel_bytes = std::array{1, 2, 3, 4, 6, 8}[trial % 6];
    const size_t stride = 1 + pixel_bytes * (1 + random() % 90);
    // Row 0 lies above the rest. Few values make the ties that Paeth's rule must break.
    std::vector<uint8_t> rows(stride * (2 + random() % kUnfilterRows));
    for (size_t i = 0; i < rows.size(); ++i) rows[i] = random() % (i % stride == 0 || trial % 5 == 0 ? 5 : 256);
    std::vector<uint8_t> filtered = rows;
    const auto plain = std::as_bytes(std::span(rows));
    for (size_t at = stride + 1; at < rows.size(); at += stride) {
      png_filter(static_cast<PngFilter>(rows[at - 1]), plain.subspan(at, stride - 1), &plain[at - stride],
                 static_cast<int>(pixel_bytes), reinterpret_cast<std::byte*>(&filtered[at]));
    }
    png_unfilter(std::span(filtered).subspan(stride), std::span(rows).subspan(1, stride - 1), pixel_bytes);
    ASSERT_EQ(filtered, rows) << "trial " << trial;
  }
}

void expect_tiff_floats_restored() {
  std::mt19937 random(1);
  for (size_t count = 1; count < 100; ++count) {
    std::vector<uint32_t> floats(count);
    std::ranges::generate(floats, std::ref(random));
    std::vector<uint32_t> row(count);
    std::vector<uint32_t> scratch(count);
    const auto bytes = std::as_writable_bytes(std::span(row));
    tiff_predict(std::as_bytes(std::span(floats)), 1, 4, bytes.data());
    tiff_restore_floats(bytes, 1, 4, reinterpret_cast<std::byte*>(scratch.data()));
    ASSERT_EQ(row, floats);
  }
}

TEST(Predictors, AreUndoneOnEverySimdTarget) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    expect_png_filters_undone();
    expect_tiff_floats_restored();
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_F(Read, PackedTiffSamplesEitherWayRound) {
  for (const int bits : {1, 2, 4, 10, 12}) {
    const int most = (1 << bits) - 1;
    write_image("codes.tif",
                image_of(Field::of({37, 20}, [&](int x, int y) { return (x * x + 7 * y) % (most + 1); }), "float"));
    ok(fmt::format("normbake planar codes.tif -o expected.png --amplitude {}", 3.0 / most));
    const std::string translate =
        fmt::format("gdal_translate -q codes.tif $out -ot {} -co NBITS={}", bits > 8 ? "UInt16" : "Byte", bits);
    expect_same("a.tif", translate + "; tiffset -s 262 1 $out", "", 1);
    expect_same("a.tif", translate + fmt::format(" -scale 0 {0} {0} 0; tiffset -s 262 0 $out", most), "", 1);
  }
}

TEST_F(Read, EveryTiffOrientation) {
  start_from(noise_image({83, 61}));
  const std::array to_stored{"",           "-flop",       "-rotate 180", "-flip",
                             "-transpose", "-rotate 270", "-transverse", "-rotate 90"};
  for (size_t i = 0; i < to_stored.size(); ++i) {
    expect_same("a.tif",
                fmt::format("convert base.png {} +repage -define tiff:rows-per-strip=5 $out; tiffset -s 274 {} $out",
                            to_stored[i], i + 1));
  }
  expect_same("a.tif",
              "convert base.png -flip f.png; gdal_translate -q -mo NOTE=annotated f.png $out; tiffset -s 274 4 $out");
  expect_same("a.png", "convert base.png -flip $out", "--flip-y");
}

TEST_F(Read, ExrsOfEveryLayout) {
  start_from(noise_image({83, 61}));
  const std::string as_float = "oiiotool base.png -d float ";
  expect_same("a.exr", as_float + "--chnames elevation -o $out", "", 1);
  expect_same("a.exr", as_float + "--origin -20+33 --fullsize 200x200+0+0 -o $out", "", 1);
  expect_same("a.exr", as_float + "--origin +5-9 --tile 16 32 -o $out", "", 1);
  expect_same("a.exr", as_float + "-otex $out", "", 1);
  expect_same("a.exr", as_float + "--attrib name first --pattern noise 83x61 1 --attrib name second --siappend -o $out",
              "", 1);
  expect_same("a.exr", as_float + "--ch R=0.5,G=0.1,B=0.9,Z=Y -d half -d Z=float -o $out", "--channel z", 1);
}

TEST_F(Read, NamesDoNotMatter) {
  start_from(noise_image({20, 20}));
  expect_same("UPPER.PNG", "cp base.png $out");
  expect_same("wrong.jpg", "cp base.png $out");
  expect_same("wrong.raw", "convert base.png TIFF:$out");
  expect_same("é [1] {x} (ü)*?.png", "cp base.png \"$out\"");
}

TEST_F(Read, ChannelsByNameOrIndex) {
  const Image heights = noise_image({20, 20});
  start_from(heights);
  Image rgba{heights.size, 4};
  for (const float value : heights.samples) rgba.samples.insert(rgba.samples.end(), {0.2F, value, 0.7F, value});
  write_image("a.png", rgba);
  for (const char* channel : {"g", "G", "1", "a"}) expect_same("a.png", "", std::string("--channel ") + channel);
  expect_same("base.png", "", "--channel r");
  EXPECT_THAT(fails(1, "normbake planar a.png -o o.png --channel depth"),
              AllOf(HasSubstr("a.png"), HasSubstr("R, G, B or A")));
  write_image("two.exr", {{2, 2}, 2, std::vector<float>(8), "float", 0, {"height", "wetness"}});
  EXPECT_THAT(fails(1, "normbake planar two.exr -o o.png"), HasSubstr("give 'channel' as height or wetness"));
}

TEST_F(Read, HeaderlessFiles) {
  const Image heights = noise_image({33, 33});
  start_from(heights);
  samples::write_raw("a.r16", heights, 65535, false);
  samples::write_raw("a.bin", heights, 65535, true);
  write_text("a.r32", {reinterpret_cast<const char*>(heights.samples.data()), heights.samples.size() * 4});
  expect_same("a.r16", "");
  expect_same("a.bin", "", "--raw-type u16be --raw-size 33x33");
  expect_same("a.r32", "", "", 1);
  DdsHeader header{.height = 33, .width = 33, .bits_per_pixel = 16, .channel_masks = {0xffff}};
  write_text("a.dds", std::string(reinterpret_cast<const char*>(&header), sizeof header) + read_text("a.r16"));
  expect_same("a.dds", "");
  write_text("wide.raw", std::string(size_t{2} * 200 * 100, 'B'));
  EXPECT_THAT(fails(1, "normbake planar wide.raw -o o.png"),
              AllOf(HasSubstr("wide.raw"), HasSubstr("'raw_size', such as 200x100")));
  EXPECT_THAT(fails(1, "normbake planar a.r16 -o o.png --raw-size 32"), HasSubstr("33x33"));
}

TEST_F(Read, SingleStepsOfSixteenBitsShowNoTerraces) {
  write_image("ramp.png", image_of(Field::of({300, 3}, [](int x, int) { return (65000 + x) / 65535.0; }), "uint16"));
  ok("normbake planar ramp.png -o o.exr --depth float --amplitude 65535");
  EXPECT_LT(worst_sample_error(read_image("o.exr"), std::vector(900, unit({-1, 0, 1}))), 1e-7);
}

TEST_F(Read, DoublesKeepWhatFloatsWouldLose) {
  std::string grid = "ncols 40\nnrows 3\nxllcorner 500000\nyllcorner 0\ncellsize 0.001\n";
  for (int i = 0; i < 120; ++i) grid += fmt::format("{:.4f} ", 8000 + 0.0001 * (i % 40));
  write_text("a.asc", grid);
  ok("gdal_translate -q -oo DATATYPE=Float64 a.asc b.tif; normbake planar a.asc b.tif -o {stem}.exr --depth float");
  for (const char* name : {"a.exr", "b.exr"})
    EXPECT_LT(worst_sample_error(read_image(name), std::vector(120, unit({-0.1, 0, 1}))), 1e-6);
}

TEST_F(Read, AScaleThatCannotBeGuessedIsAnErrorThatNamesTheOptions) {
  write_image("u.png", noise_image({8, 8}));
  write_image("f.tif", image_of(Field::of({8, 8}, [](int x, int y) { return x * y == 49 ? 17 : 1; }), "float"));
  ok("gdal_translate -q -ot Int16 f.tif i.tif");
  const auto names = [](const char* option) { return AllOf(HasSubstr(option), HasSubstr("'amplitude'")); };
  EXPECT_THAT(fails(1, "normbake planar f.tif -o o.png"), AllOf(HasSubstr("f.tif"), names("'pixel_size'")));
  EXPECT_THAT(fails(1, "normbake spherical f.tif -o o.png"), names("'radius'"));
  EXPECT_THAT(fails(1, "normbake planar i.tif -o o.png"), names("'pixel_size'"));
  EXPECT_THAT(fails(1, "normbake planar u.png -o o.png --pixel-size 2"), names("'values"));
  EXPECT_FALSE(std::filesystem::exists("o.png"));
  EXPECT_THAT(ok("normbake planar u.png -o o.png"), HasSubstr("amplitude 1% = 0.08"));
  EXPECT_THAT(ok("normbake planar f.tif -o f.png --pixel-size 2"), HasSubstr("amplitude 1,"));
  ok("normbake planar i.tif -o i.png --pixel-size 2; cmp i.png f.png");
}

TEST_F(Read, APercentAmplitudeLooksTheSameAtAnyResolution) {
  for (const int side : {50, 400}) {
    write_image("in.tif", image_of(Field::of({side, 4}, [&](int x, int) { return 1.0 * x / side; }), "float"));
    ok("normbake planar in.tif -o o.png --amplitude 50% --pixel-size 3");
    EXPECT_LT(degrees_between(normal_at(read_image("o.png"), 9, 1), {-0.5, 0, 1}), 0.003);
  }
}

TEST_F(Read, MasksAreSolidWhereOpaqueIfAnyPixelIsTransparent) {
  const auto floor_normal = [](float top_alpha, const std::string& flags) {
    Image level{{4, 20}, 4, {}, "uint8"};
    for (int i = 0; i < 80; ++i)
      level.samples.insert(level.samples.end(), {i < 40 ? 0 : 0.2F, 0, i < 40 ? 0.0F : 1, i < 40 ? top_alpha : 1});
    write_image("level.png", level);
    ok("normbake centroid level.png -o o.png " + flags);
    return std::round(normal_at(read_image("o.png"), 1, 10)[1]);
  };
  EXPECT_EQ(floor_normal(0, ""), 1);
  EXPECT_EQ(floor_normal(1, "--solid dark"), -1);
  EXPECT_EQ(floor_normal(1, "--solid light"), 1);
  EXPECT_EQ(floor_normal(0.2F, "--solid opaque --threshold 0.2"), 0);
  EXPECT_EQ(floor_normal(0.2F, "--solid opaque --threshold 0.201"), 1);
}

std::vector<std::byte> decode_all(Decoder& decoder) {
  std::vector<std::byte> pixels(decoder.layout().size.pixels() * decoder.layout().pixel_bytes());
  decoder.read(Rect::of(decoder.layout().size), pixels.data());
  return pixels;
}

TEST_F(PublicData, OurPngDecoderEqualsOpenImageIOOnPngSuite) {
  int compared = 0;
  for (const std::string& name : files_in("data/formats/pngsuite")) {
    if (!name.ends_with(".png")) continue;
    const Path path = "data/formats/pngsuite/" + name;
    std::unique_ptr<Decoder> reference;
    NORMBAKE_PLUGIN("oiio", normbake_open_oiio)(path, "png", reference);
    EXPECT_TRUE(decode_all(*open_image(path).open()) == decode_all(*reference)) << name;
    compared += open_plain_png(path) ? 1 : 0;
  }
  EXPECT_GT(compared, 60);
}

TEST_F(PublicData, EveryFormatSampleBakesRight) {
  ok("normbake planar 'data/formats/**/*.*' -o 'out/{dir}/{stem}.tif' --amplitude 0.5 --quiet "
     "--channel luma --nodata none");
  for (const std::string& name : files_in("data/formats")) {
    // OpenImageIO misreads the first, so the tests of doubles cover it.
    if (name.find("float64") != std::string::npos || name.ends_with("YC.exr") || name.ends_with("LICENSE")) continue;
    const Image image = read_image("data/formats/" + name);
    const bool cropped = name.ends_with("t08.exr");
    const Rect data = Rect::of(image.size).moved(cropped ? 30 : 0, cropped ? 40 : 0);
    const Field heights = Field::of(cropped ? Size{501, 401} : image.size, [&](int column, int row) -> double {
      if (Rect{column, row, 1, 1}.clipped(data).empty()) return kNodata;
      const int x = column - data.x;
      const int y = row - data.y;
      return image.channels < 3 ? image.at(x, y)
                                : 0.2126 * image.at(x, y, 0) + 0.7152 * image.at(x, y, 1) + 0.0722 * image.at(x, y, 2);
    });
    if (heights.size.pixels() > 500'000) continue;
    const Image map = read_image(("out" / Path(name)).replace_extension("tif"));
    EXPECT_LT(worst_sample_error(map, planar_oracle(heights, {.amplitude = 0.5})), 1.0 / 65535) << name;
  }
}

TEST_F(PublicData, SignsAgreeWithTheAuthorsNormalMaps) {
  const std::vector<std::array<std::string, 3>> pairs{
      {"Facade001_1K_Displacement.png", "Facade001_1K_NormalGL.png", "opengl"},
      {"Facade001_1K_Displacement.png", "Facade001_1K_NormalDX.png", "directx"},
      {"Metal021_1K_Displacement.png", "Metal021_1K_NormalGL.png", "opengl"},
      {"Rock058_displacement.jpg", "Rock058_normal.jpg", "opengl"},
      {"sand_depth.png", "sand_normal.png", "directx"}};
  for (const auto& [heights, normals, convention] : pairs) {
    ok(fmt::format("normbake planar data/texture/{} -o o.png --edge wrap --convention {}", heights, convention));
    const Image ours = read_image("o.png");
    const Image theirs = read_image("data/texture/" + normals);
    for (const size_t axis : {0, 1}) {
      Vector sums{};
      for (int i = 0; i < 1024 * 1024; i += 3) {
        const double a = normal_at(ours, i % 1024, i / 1024)[axis];
        const double b = normal_at(theirs, i % 1024, i / 1024)[axis];
        sums = {sums[0] + a * b, sums[1] + a * a, sums[2] + b * b};
      }
      EXPECT_GT(sums[0] / std::sqrt(sums[1] * sums[2]), 0.75) << normals;
    }
  }
}

}  // namespace
}  // namespace normbake::test
