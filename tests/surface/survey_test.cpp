// What samples mean where a header does not say: right normals by default, or an error that names the option.
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

constexpr Size kSize{64, 64};

/// In 0.15..0.95.
double hill(int x, int y) {
  return 0.15 + 0.6 * std::exp(-(std::pow(x - 40, 2) + std::pow(y - 25, 2)) / 200) + (x + y) / 640.0;
}

int code_of(double value, int most) { return static_cast<int>(std::lround(value * most)); }
double hill8(int x, int y) { return code_of(hill(x, y), 255) / 255.0; }
double hill16(int x, int y) { return code_of(hill(x, y), 65535) / 65535.0; }
double byte_of(int code, int index) { return (code >> 8 * index & 255) / 255.0; }

using Channel = std::function<double(int x, int y)>;

Channel constant(double value) {
  return [=](int, int) { return value; };
}

void write_channels(const std::string& path, const std::vector<Channel>& channels, const std::string& type = "uint8",
                    Size size = kSize, const std::vector<std::string>& names = {}) {
  Image image{.size = size, .channels = static_cast<int>(channels.size()), .type = type, .channel_names = names};
  for (int i = 0; i < size.pixels(); ++i) {
    for (const Channel& channel : channels)
      image.samples.push_back(static_cast<float>(channel(i % size.width, i / size.width)));
  }
  write_image(path, image);
}

class Survey : public Workspace {
 protected:
  /// Expects the bake of `arguments` to have the normals of `heights`. Returns what it printed.
  static std::string expect_normals(const std::string& arguments, const Field& heights, const PlanarCase& settings) {
    std::string log = ok("normbake planar -o o.exr --depth float " + arguments);
    EXPECT_LT(worst_sample_error(read_image("o.exr"), planar_oracle(heights, settings)), 1e-5) << arguments;
    return log;
  }

  static std::string expect_texture(const std::string& arguments, const Channel& heights, Size size = kSize) {
    return expect_normals(arguments, Field::of(size, heights), {.amplitude = size.width / 100.0});
  }

  static std::string refusal(const std::string& arguments) { return fails(1, "normbake planar -o o.png " + arguments); }

  /// A GeoTIFF of `type` in UTM, with pixels of 10 m unless `options` place it.
  static void write_dem(const Field& heights, const std::string& type, const std::string& options = "") {
    std::string grid = fmt::format("ncols {}\nnrows {}\nxllcorner 500000\nyllcorner 0\ncellsize 10\n",
                                   heights.size.width, heights.size.height);
    for (const float value : heights.values) grid += fmt::format("{:.1f} ", value);
    write_text("../grid.asc", grid);
    ok(fmt::format("gdal_translate -q -oo DATATYPE=Float64 -ot {} -a_srs EPSG:32632 {} ../grid.asc dem.tif", type,
                   options));
  }

  template <class Sample>
  static void write_samples(const std::string& path, const std::vector<Sample>& samples, bool big_endian = false) {
    std::string bytes(reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(Sample));
    for (size_t at = 0; big_endian && at < bytes.size(); at += sizeof(Sample))
      std::reverse(&bytes[at], &bytes[at + sizeof(Sample)]);
    write_text(path, bytes);
  }

  template <class Sample>
  static std::vector<Sample> samples_of(Size size, const Channel& value) {
    std::vector<Sample> samples(size.pixels());
    for (int i = 0; i < size.pixels(); ++i) samples[i] = static_cast<Sample>(value(i % size.width, i / size.width));
    return samples;
  }
};

TEST_F(Survey, TheHeightIsTheOnlyChannelThatVaries) {
  for (int index = 0; index < 4; ++index) {
    std::vector<Channel> channels{constant(0), constant(0.4), constant(1), constant(1)};
    channels[index] = hill16;
    write_channels("h.png", channels, "uint16");
    const std::string name(1, "RGBA"[index]);
    EXPECT_THAT(expect_texture("h.png", hill16), HasSubstr("height from " + name + ";"));
    EXPECT_THAT(ok("normbake info h.png"), HasSubstr("height:   " + name + "\n"));
  }
  write_channels("h.png", {constant(1), hill8});
  expect_texture("h.png", hill8);
  write_channels("h.exr", {hill, constant(0)}, "float", kSize, {"R", "G"});
  expect_texture("h.exr", hill);
  write_channels("h.exr", {constant(1), constant(1), constant(1), hill}, "float", kSize, {"R", "G", "B", "Z"});
  expect_texture("h.exr", hill);
}

TEST_F(Survey, AlphaIsTheHeightThoughAnEditorHasBlankedWhatIsClear) {
  const Channel dome = [](int x, int y) { return std::max(0, code_of(hill(x, y), 255) - 60) / 255.0; };
  const Channel white = [&](int x, int y) { return dome(x, y) > 0 ? 1 : 0; };
  write_channels("h.png", {white, white, white, dome});
  expect_texture("h.png", dome);
}

TEST_F(Survey, RedAloneIsFoundInAJpegToo) {
  write_channels("h.jpg", {hill8, constant(0), constant(0)});
  EXPECT_THAT(ok("normbake planar h.jpg -o o.png"), HasSubstr("height from R;"));
}

TEST_F(Survey, EvidenceThatComesLateCounts) {
  const Size size{64, 9000};
  const Channel late = [](int x, int y) { return y < 8900 ? 0 : hill8(x, y - 8900); };
  write_channels("late.png", {late, constant(0), constant(0)}, "uint8", size);
  expect_texture("late.png", late, size);

  const Channel red = [](int x, int y) { return hill8(x, y % 64); };
  write_channels("both.png", {red, late, constant(0)}, "uint8", size);
  expect_texture(
      "both.png", [&](int x, int y) { return 0.2126 * red(x, y) + 0.7152 * late(x, y); }, size);
}

TEST_F(Survey, ATileThatContradictsItsSetFails) {
  for (int x = 0; x < 200; ++x) write_channels(fmt::format("in/{}_0.png", x), {hill8, constant(0), constant(0)});
  write_channels("in/0_0.png", {hill8, hill8, constant(0)});
  EXPECT_THAT(fails(1, "normbake planar 'in/{x}_{y}.png' -o 'out/{x}.png' --quiet"),
              HasSubstr("in/0_0.png: its channel G varies, though elsewhere only R does; give 'channel'"));
  EXPECT_EQ(files_in("out").size(), 198);
}

TEST_F(Survey, TwoBytesInAnyTwoChannelsAreOneHeight) {
  const Channel high = [](int x, int y) { return byte_of(code_of(hill(x, y), 65535), 1); };
  const Channel low = [](int x, int y) { return byte_of(code_of(hill(x, y), 65535), 0); };
  for (const std::vector<Channel>& channels : std::vector<std::vector<Channel>>{
           {high, low, constant(0)}, {low, high, constant(0)}, {constant(0.2), high, low}, {high, low}}) {
    write_channels("h.png", channels);
    EXPECT_THAT(expect_texture("h.png", hill16), HasSubstr("height from 256 "));
    expect_texture("h.png --values two-byte", hill16);
  }
  write_channels("h.png", {constant(0.2), constant(0.2), low});
  const Channel without_carry = [&](int x, int y) { return (51 * 256 + 255 * low(x, y)) / 65535; };
  expect_texture("h.png --values two-byte --channel g", without_carry);
  EXPECT_THAT(refusal("h.png --values two-byte --channel b"), HasSubstr("two 8-bit channels"));
}

TEST_F(Survey, WebHeightsAreRefusedByName) {
  const auto write_packed = [](double codes_in_a_metre, double offset, double relief) {
    const auto byte = [=](int index) -> Channel {
      return
          [=](int x, int y) { return byte_of(code_of((relief * hill(x, y) + offset) * codes_in_a_metre, 1), index); };
    };
    write_channels("h.png", {byte(2), byte(1), byte(0)});
  };
  for (const double relief : {100.0, 4000.0}) {
    write_packed(10, 10'000, relief);
    EXPECT_THAT(refusal("h.png --amplitude 3"), HasSubstr("give 'values: terrain-rgb'")) << relief;
    write_packed(256, 32768, relief);
    EXPECT_THAT(refusal("h.png"), HasSubstr("give 'values: terrarium'")) << relief;
  }
  ok("normbake planar h.png -o o.png --channel luma");
}

TEST_F(Survey, ANormalMapIsNoHeightMap) {
  write_channels("h.png", {hill16}, "uint16");
  ok("normbake planar h.png -o ours.png --amplitude 20\n"
     "normbake planar h.png -o xy.png --amplitude 20 --encoding xy\n"
     "normbake spherical h.png -o globe.png\n"
     "convert ours.png -strip foreign.png\n"
     "convert ours.png -strip -quality 70 foreign.jpg\n"
     "convert ours.png -strip -bordercolor black -border 300 atlas.png\n"
     "mogrify -strip xy.png globe.png");
  for (const std::string name : {"ours.png", "foreign.png", "foreign.jpg", "atlas.png", "xy.png", "globe.png"}) {
    EXPECT_THAT(refusal(name), HasSubstr(name + ": it is a normal map"));
    ok("normbake planar -o again.png --channel r " + name);
  }
}

TEST_F(Survey, ASpritesBackdropMakesNoRim) {
  const Channel alpha = [](int x, int y) { return std::clamp((24 - std::hypot(x - 32, y - 32)) / 2, 0.0, 1.0); };
  const auto is_clear = [&](int x, int y) { return code_of(alpha(x, y), 255) == 0; };
  for (const double backdrop : {0.0, 1.0}) {
    const Channel grey = [&](int x, int y) { return is_clear(x, y) ? backdrop : hill8(x, y); };
    write_channels("s.png", {grey, grey, grey, alpha});
    expect_texture("s.png", [&](int x, int y) { return is_clear(x, y) ? NAN : hill8(x, y); });
    expect_texture("s.png --nodata none", grey);
  }
  // Here alpha is a map of its own, or the height once more.
  const Channel floored = [](int x, int y) { return x < 8 ? 0 : hill8(x, y); };
  for (const Channel& fourth : {alpha, floored, constant(0)}) {
    write_channels("s.png", {floored, floored, floored, fourth});
    expect_texture("s.png", floored);
  }
}

TEST_F(Survey, UndeclaredFillsAreVoids) {
  // The large void holds whole windows, and its sides lie on their borders.
  const auto is_void = [](int x, int y) { return (x >= 64 && x < 256 && y >= 64 && y < 192) || (x == 20 && y == 30); };
  const auto land = [](int x, int y) { return 2000 + 2 * x + y; };
  const Field expected = Field::of({300, 220}, [&](int x, int y) { return is_void(x, y) ? NAN : land(x, y); });
  const std::vector<std::pair<double, std::string>> fills{{0, "Int16"},        {0, "UInt16"},
                                                          {-999, "Float32"},   {-9999, "Float32"},
                                                          {9999, "Int16"},     {-32767, "Int16"},
                                                          {32767, "Int16"},    {65535, "UInt16"},
                                                          {-99999, "Float64"}, {-1e30, "Float32"},
                                                          {-1e10, "Float64"},  {-2147483648.0, "Int32"},
                                                          {3.4e38, "Float32"}, {-32768, "Int16 -a_nodata -9999"}};
  for (const auto& [fill, type] : fills) {
    SCOPED_TRACE(fmt::format("{} in {}", fill, type));
    write_dem(Field::of(expected.size, [&, fill = fill](int x, int y) { return is_void(x, y) ? fill : land(x, y); }),
              type);
    expect_normals("dem.tif", expected, {.pixel_width = 10, .pixel_height = 10});
  }
  ok("normbake planar dem.tif -o whole.png --blur 2\n"
     "normbake planar dem.tif -o 'cut/{x}_{y}.png' --blur 2 --tile-size 100 --threads 3");
  EXPECT_TRUE(same_pixels(read_image("cut/2_1.png"), read_image("whole.png").cut({200, 100, 100, 100})));
}

TEST_F(Survey, AGivenNodataIsTheOnlyOne) {
  const Field pit = Field::of(kSize, [](int x, int) { return x / 8 == 3 ? -9999 : 100; });
  write_dem(pit, "Float32");
  expect_normals("dem.tif --nodata none", pit, {.pixel_width = 10, .pixel_height = 10});
}

TEST_F(Survey, HeaderlessFilesShowTheirByteOrder) {
  const auto codes = samples_of<uint16_t>(kSize, [](int x, int y) { return code_of(hill(x, y), 65535); });
  for (const bool big_endian : {false, true}) {
    write_samples("h.raw", codes, big_endian);
    EXPECT_EQ(expect_texture("h.raw", hill16).find("big-endian") != std::string::npos, big_endian);
    write_samples("h.r32", samples_of<float>(kSize, hill), big_endian);
    expect_texture("h.r32", hill);
  }
  // The level tile shows nothing, but must be read like its neighbour.
  write_samples("t_0_0.r16", std::vector<uint16_t>(kSize.pixels(), 0x1234), true);
  write_samples("t_1_0.r16", codes, true);
  const Field both = Field::of({128, 64}, [](int x, int y) { return x < 64 ? 0x1234 / 65535.0 : hill16(x - 64, y); });
  expect_normals("'t_{x}_{y}.r16'", both, {.amplitude = 0.64});
}

TEST_F(Survey, HeaderlessFilesOfAnotherLayoutNameIt) {
  const Channel bytes = [](int x, int y) { return y < 64 ? code_of(hill(x, y), 255) : 0; };
  write_samples("padded.raw", samples_of<uint8_t>({64, 128}, bytes));
  EXPECT_THAT(refusal("padded.raw"), HasSubstr("'raw_type: u8' with 'raw_size', such as 64x64"));
  expect_texture("padded.raw --raw-type u8 --raw-size 64", hill8);

  write_samples("alpha.raw", samples_of<uint16_t>(kSize, [&](int x, int y) { return 0xff00 + bytes(x, y); }));
  EXPECT_THAT(refusal("alpha.raw"), HasSubstr("'raw_channels: 2'"));
  expect_texture("alpha.raw --raw-type u8 --raw-channels 2", hill8);

  const auto metres = samples_of<int16_t>(kSize, [](int x, int y) { return 3000 * hill(x, y) - 1000; });
  write_samples("signed.raw", metres);
  EXPECT_THAT(refusal("signed.raw"), HasSubstr("give 'raw_type: i16le'"));
  write_samples("signed.raw", metres, true);
  EXPECT_THAT(refusal("signed.raw"), HasSubstr("give 'raw_type: i16be'"));

  write_samples("wide.raw", samples_of<uint16_t>({128, 32}, [](int x, int y) { return 60000 * hill(x, y); }));
  EXPECT_THAT(refusal("wide.raw"), HasSubstr("give 'raw_size: 128x32'"));
}

TEST_F(Survey, ImpossibleScalesNameTheOption) {
  const Field metres = Field::of(kSize, [](int x, int y) { return std::round(300 * hill(x, y)); });
  const Field stretched = Field::of(kSize, [](int x, int y) { return code_of(hill(x, y), 65535); });
  write_dem(stretched, "UInt16");
  EXPECT_THAT(refusal("dem.tif"), AllOf(HasSubstr("steeper than 75 degrees"), HasSubstr("'amplitude'")));
  expect_normals("dem.tif --amplitude 0.01", stretched, {.amplitude = 0.01, .pixel_width = 10, .pixel_height = 10});
  write_dem(stretched, "UInt16", "-a_ullr 400000 64000 464000 0");
  EXPECT_THAT(refusal("dem.tif"), HasSubstr("its heights would span"));

  write_dem(metres, "Float32", "-a_ullr 10 50.02 10.02 50");
  EXPECT_THAT(refusal("dem.tif"), HasSubstr("'pixel_size'"));
  write_dem(metres, "Float32", "-a_srs EPSG:4326 -a_ullr 500000 5000640 500640 5000000");
  EXPECT_THAT(refusal("dem.tif"), HasSubstr("latitude 5000640"));
  EXPECT_THAT(fails(1, "normbake spherical dem.tif -o o.png"), HasSubstr("latitude 5000640"));
  expect_normals("dem.tif --pixel-size 10", metres, {.pixel_width = 10, .pixel_height = 10});

  write_dem(metres, "Float32");
  ok("gdal_edit.py -units cubits dem.tif");
  EXPECT_THAT(refusal("dem.tif"), HasSubstr("'cubits', is no known length; give 'amplitude'"));
  expect_normals("dem.tif --amplitude 0.45", metres, {.amplitude = 0.45, .pixel_width = 10, .pixel_height = 10});
  ok("gdal_edit.py -units unknown dem.tif");
  expect_normals("dem.tif", metres, {.pixel_width = 10, .pixel_height = 10});
}

TEST_F(Survey, AWrongUnitShowsBelowAnySea) {
  write_dem(Field::of({64, 5000}, [](int x, int y) { return y < 4936 ? 0 : 65535 * hill(x, y - 4936); }), "UInt16");
  ok("gdal_translate -q -of PNG dem.tif dem.png");
  EXPECT_THAT(refusal("dem.png"), HasSubstr("steeper than 75 degrees"));
}

double world(int x, int y) { return std::round(4000 * std::sin(x * std::numbers::pi / 12 + 1) * std::sin(y / 3.0)); }

TEST_F(Survey, PlanetsMayBeStoredAsRadii) {
  const std::string moon = "-a_srs '+proj=longlat +R=1737400' -a_ullr -180 90 180 -90";
  write_dem(Field::of({72, 36}, world), "Int16", moon);
  ok("normbake spherical dem.tif -o expected.png --amplitude 5");
  const auto expect_same = [](const std::string& arguments) {
    EXPECT_THAT(ok("normbake spherical -o o.png --amplitude 5 " + arguments), HasSubstr("stored as radii"));
    EXPECT_TRUE(same_pixels("o.png", "expected.png", 1.01 / 65535)) << arguments;
  };
  ok("gdal_edit.py -scale 1 -offset 1737400 dem.tif");
  expect_same("dem.tif");
  const Field radii = Field::of({72, 36}, [](int x, int y) { return world(x, y) + 1737400; });
  write_image("bare.tif", image_of(radii, "float"));
  expect_same("bare.tif --radius 1737400");
  write_dem(radii, "Float64", moon + " -scale 0 1000 0 1");
  ok("gdal_edit.py -units km dem.tif");
  expect_same("dem.tif");
}

TEST_F(Survey, AWholeWorldWrapsUnderPlanar) {
  for (const int columns : {72, 73}) {
    const std::string place = fmt::format("-a_srs EPSG:4326 -a_ullr -180 60 {} -60", 5 * columns - 180);
    write_dem(Field::of({columns, 24}, world), "Int16", place);
    ok("normbake planar dem.tif -o o.png --amplitude 100");
    // The relief repeats every 24 columns.
    const Image map = read_image("o.png");
    EXPECT_TRUE(same_pixels(map.cut({0, 0, 1, 24}), map.cut({24, 0, 1, 24}))) << columns;
    EXPECT_TRUE(same_pixels(map.cut({columns - 1, 0, 1, 24}), map.cut({columns - 25, 0, 1, 24}))) << columns;
  }
}

TEST_F(Survey, TilesShowHowMuchTheyOverlap) {
  for (const int overlap : {0, 1, 2, 4}) {
    const int step = 33 - overlap;
    const Field whole = Field::of({33 + step, 33 + step}, hill16);
    for (int i = 0; i < 4; ++i) {
      write_image(fmt::format("h_{}_{}.png", i % 2, 1 - i / 2),
                  image_of(whole, "uint16").cut({i % 2 * step, i / 2 * step, 33, 33}));
    }
    const std::string log = expect_normals("'h_{x}_{y}.png' --flip-tile-y --amplitude 9", whole, {.amplitude = 9});
    EXPECT_EQ(log.find(fmt::format("overlap {}", overlap)) != std::string::npos, overlap > 0);
  }
}

TEST_F(Survey, MirroredOrEnlargedTilesDoNotOverlap) {
  const Channel mirrored = [](int x, int y) { return hill16(std::min(x, 63 - x), y); };
  const Channel enlarged = [](int x, int y) { return hill16((x + 1) / 2, y); };
  for (const Channel& heights : {mirrored, enlarged}) {
    const Field whole = Field::of(kSize, heights);
    for (const int x : {0, 1})
      write_image(fmt::format("h_{}_0.png", x), image_of(whole, "uint16").cut({32 * x, 0, 32, 64}));
    expect_normals("'h_{x}_{y}.png' --amplitude 9", whole, {.amplitude = 9});
  }
}

TEST_F(Survey, UnderABlackSkyTheGroundIsLight) {
  const auto floor_normal = [](const Channel& red, const std::string& flags = "") {
    write_channels("m.png", {red, constant(0), constant(0)});
    ok("normbake centroid m.png -o o.png " + flags);
    return std::round(normal_at(read_image("o.png"), 30, 40)[1]);
  };
  const Channel black_sky = [](int, int y) { return y >= 40 ? 0.8 : 0; };
  EXPECT_EQ(floor_normal(black_sky), 1);
  EXPECT_EQ(floor_normal(black_sky, "--solid dark"), -1);
  EXPECT_EQ(floor_normal([](int, int y) { return y > 10 && y < 40 ? 1 : 0; }), 1) << "a cave";
}

TEST_F(Survey, TheStateKeepsAVerdictUntilItsEvidenceChanges) {
  const Image whole = image_of(Field::of({65, 33}, hill16), "uint16");
  write_image("h_0_0.png", whole.cut({0, 0, 33, 33}));
  write_image("h_1_0.png", whole.cut({32, 0, 33, 33}));
  write_text("job.yaml", "jobs: {kernel: planar, input: 'h_{x}_{y}.png', outputs: 'out/{x}.png'}");
  EXPECT_THAT(ok("normbake run job.yaml"), HasSubstr("overlap 1"));
  // One byte is too little to decode anything.
  EXPECT_THAT(ok("normbake run job.yaml --memory 1"), HasSubstr("2 up to date"));
  write_image("h_1_0.png", whole.cut({31, 0, 33, 33}));
  EXPECT_THAT(ok("normbake run job.yaml"), AllOf(HasSubstr("overlap 2"), HasSubstr("2 built")));
}

}  // namespace
}  // namespace normbake::test
