// Ordinary pictures that general readers refuse or misread.
#include <fmt/core.h>
#include <isa-l/crc.h>

#include <cmath>

#include "pipeline/formats/gpu/gpu_containers.h"
#include "pipeline/formats/image_file.h"
#include "pipeline/surface/interpretation.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using Masks = std::array<uint32_t, 4>;

template <class T>
std::string stored(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string big_endian(uint32_t value) { return stored(__builtin_bswap32(value)); }

/// One channel of a small file of strips, with integers scaled to 0..1.
std::vector<double> channel_of(const Path& path, const std::string& name) {
  const ImageFile file = open_image(path);
  const int channel = find_channel(file.metadata, name);
  if (channel < 0) return {};
  const Bytes pixels(file.bytes());
  file.open()->read(Rect::of(file.layout.size), pixels.data());
  const Interpretation meaning = interpret_channel(file, channel);
  std::vector<double> values(file.layout.size.pixels());
  read_samples(pixels.data(), meaning.recipe, values);
  for (double& value : values) value = meaning.values(value);
  return values;
}

auto near(const std::vector<double>& values) { return testing::Pointwise(testing::DoubleNear(1e-7), values); }

std::vector<std::string> channel_names(const Path& path) {
  const ChannelNames names = open_image(path).metadata.channel_names;
  return {names.begin(), names.end()};
}

std::string dx10_header(uint32_t code, uint32_t width, uint32_t height) {
  constexpr uint32_t kUsualFlags = 0x1007;
  constexpr uint32_t kHasFourCc = 4;
  constexpr uint32_t kTexture = 0x1000;
  const DdsHeader header{.flags = kUsualFlags,
                         .height = height,
                         .width = width,
                         .pixel_flags = kHasFourCc,
                         .four_cc_code = four_cc("DX10"),
                         .caps = {kTexture}};
  return stored(header) + stored(DdsExtension{.dxgi_format = code});
}

class PictureFormat : public Workspace {
 protected:
  static void expect_same_bake(const std::string& expected, const std::string& got) {
    ok(fmt::format("normbake planar {} -o expected.png --amplitude 3", expected));
    ok(fmt::format("normbake planar {} -o got.png --amplitude 3", got));
    EXPECT_TRUE(same_pixels("expected.png", "got.png")) << got;
  }
};

TEST_F(PictureFormat, DdsByMasksKeepsEveryBit) {
  constexpr uint32_t kRgb = 0x40;
  constexpr uint32_t kRgba = 0x41;
  constexpr uint32_t kLuminance = 0x20000;
  constexpr uint32_t kAlphaAlone = 0x2;
  struct Layout {
    uint32_t flags;
    uint32_t bits;
    Masks masks;
    std::string names;  // of each mask
  };
  const std::vector<Layout> layouts{{kRgb, 8, {0xff}, "Y"},
                                    {kRgb, 8, {0xe0, 0x1c, 0x3}, "RGB"},
                                    {kLuminance, 8, {0xff, 0xff, 0xff}, "Y"},
                                    {kLuminance, 16, {0xffff}, "Y"},
                                    {kLuminance | 1U, 16, {0xff, 0, 0, 0xff00}, "Y  A"},
                                    {kAlphaAlone, 8, {0, 0, 0, 0xff}, "   A"},
                                    {kRgb, 16, {0xf800, 0x7e0, 0x1f}, "RGB"},
                                    {kRgba, 16, {0x7c00, 0x3e0, 0x1f, 0x8000}, "RGBA"},
                                    {kRgb, 24, {0xff0000, 0xff00, 0xff}, "RGB"},
                                    {kRgb, 32, {0xff0000, 0xff00, 0xff, 0xff000000}, "RGB"},
                                    {kRgba, 32, {0xff0000, 0xff00, 0xff, 0xff000000}, "RGBA"},
                                    {kRgba, 32, {0x3ff, 0xffc00, 0x3ff00000, 0xc0000000}, "RGBA"},
                                    {kRgb, 32, {0xffff, 0xffff0000}, "RG"},
                                    {kRgb, 32, {0xffffffff}, "Y"}};
  const std::array<uint32_t, 6> pixels{0, 0xffffffff, 0x12345678, 0x9abcdef1, 0x0f1e2d3c, 0xc3d2e1f0};
  for (const auto& [flags, bits, masks, names] : layouts) {
    for (const uint32_t padding : {0, 1}) {
      SCOPED_TRACE(fmt::format("{} bits, {}, red {:x}, padding {}", bits, names, masks[0], padding));
      std::string file = stored(DdsHeader{.flags = 0x8,
                                          .height = 2,
                                          .width = 3,
                                          .pitch_or_linear_size = 3 * bits / 8 + padding,
                                          .pixel_flags = flags,
                                          .bits_per_pixel = bits,
                                          .channel_masks = masks});
      for (size_t i = 0; i < pixels.size(); ++i) {
        file += stored(pixels[i]).substr(0, bits / 8);
        if (i % 3 == 2) file.append(padding, 'x');
      }
      write_text("a.dds", file);
      EXPECT_EQ(channel_names("a.dds").size(), names.size() - std::ranges::count(names, ' '));
      for (size_t i = 0; i < names.size(); ++i) {
        if (names[i] == ' ') continue;
        std::vector<double> expected(pixels.size());
        for (size_t k = 0; k < pixels.size(); ++k) expected[k] = 1.0 * (pixels[k] & masks[i]) / masks[i];
        EXPECT_THAT(channel_of("a.dds", {names[i]}), near(expected));
      }
    }
  }
}

TEST_F(PictureFormat, DdsByCode) {
  struct Sample {
    uint32_t code;
    std::string pixel;
    std::string channel;
    double value;
  };
  const std::vector<Sample> samples{{61, "\x11", "Y", 17 / 255.0},
                                    {65, "\x11", "A", 17 / 255.0},
                                    {49, "\x11\x22", "G", 34 / 255.0},
                                    {28, "\x11\x22\x33\x44", "B", 51 / 255.0},
                                    {29, "\x11\x22\x33\x44", "A", 68 / 255.0},
                                    {87, "\x11\x22\x33\x44", "B", 17 / 255.0},
                                    {88, "\x11\x22\x33\x44", "R", 51 / 255.0},
                                    {56, "\x01\x02", "Y", 513 / 65535.0},
                                    {35, "xx\x01\x02", "G", 513 / 65535.0},
                                    {11, "xxxx\x01\x02xx", "B", 513 / 65535.0},
                                    {24, stored(uint32_t{513} << 10U), "G", 513 / 1023.0},
                                    {54, "\x00\x34"s, "Y", 0.25},
                                    {34, "xx\x00\x34"s, "G", 0.25},
                                    {10, "xxxxxx\x00\x34"s, "A", 0.25},
                                    {41, stored(0.3F), "Y", 0.3},
                                    {16, stored(std::array{0.1F, 0.3F}), "G", 0.3},
                                    {6, stored(std::array{0.1F, 0.2F, 0.3F}), "B", 0.3},
                                    {2, stored(std::array{0.1F, 0.2F, 0.3F, 0.4F}), "A", 0.4}};
  for (const auto& [code, pixel, channel, value] : samples) {
    write_text("a.dds", dx10_header(code, 2, 1) + std::string(pixel.size(), '\0') + pixel);
    EXPECT_THAT(channel_of("a.dds", channel), near({0, value})) << code;
  }
  write_text("a.dds", stored(DdsHeader{.height = 1, .width = 1, .four_cc_code = 36}) + "\x01\x02xxxxxx");
  EXPECT_THAT(channel_of("a.dds", "R"), near({513 / 65535.0}));
}

TEST_F(PictureFormat, DdsBlocksUnderEveryCode) {
  const std::string red = "\x00\xf8\x00\x00\x00\x00\x00\x00"s;  // a BC1 block of its first colour
  const std::string alpha(8, '\0');
  const std::string white_bc7 = "\xc0" + std::string(7, '\xff') + "\x01" + std::string(7, '\0');  // mode 6
  const std::vector<std::pair<uint32_t, std::string>> families{
      {70, red}, {73, alpha + red}, {76, alpha + red}, {97, white_bc7}};
  for (const auto& [typeless, block] : families) {
    for (const uint32_t code : {typeless, typeless + 1, typeless + 2}) {
      write_text("a.dds", dx10_header(code, 4, 4) + block);
      EXPECT_THAT(channel_of("a.dds", "R"), near(std::vector(16, 1.0))) << code;
    }
  }
  // The first pixel lies a seventh of the way from 101 to 100, which 8 bits cannot hold.
  write_text("a.dds", dx10_header(80, 2, 1) + "\x65\x64\x02\x00\x00\x00\x00\x00"s);
  EXPECT_THAT(channel_of("a.dds", "Y"), near({(101 - 1.0 / 7) / 255, 101.0 / 255}));
}

TEST_F(PictureFormat, ADdsThatCannotBeReadSaysSo) {
  write_text("video.dds", dx10_header(103, 1, 1) + "xxxx");
  write_text("empty.dds", stored(DdsHeader{.height = 1, .width = 1, .pixel_flags = 0x40, .bits_per_pixel = 8}) + "x");
  EXPECT_THAT(fails(1, "normbake planar video.dds -o o.png"), HasSubstr("DXGI 103"));
  EXPECT_THAT(fails(1, "timeout 60 normbake planar empty.dds -o o.png"), HasSubstr("pixel format"));
}

TEST_F(PictureFormat, BmpsOfImageMagick) {
  write_image("base.png", noise_image({83, 61}, 2, 255, "uint8"));
  ok("convert base.png -compress RLE grey.bmp");
  ok("convert base.png -colors 12 -fill red -tint 50 PNG8:few.png");
  ok("convert few.png -compress RLE few.bmp");
  ok("convert base.png -alpha set -channel A -evaluate set 40% alpha.bmp");
  expect_same_bake("base.png", "grey.bmp");
  expect_same_bake("few.png", "few.bmp");
  expect_same_bake("base.png", "alpha.bmp");
  EXPECT_THAT(channel_of("alpha.bmp", "A"), near(std::vector(size_t{83} * 61, 0.4)));
}

/// `table` is the palette or the masks.
std::string bmp(Size size, uint32_t bits, uint32_t coding, const std::string& table, const std::string& pixels) {
  const auto offset = static_cast<uint32_t>(54 + table.size());
  const auto colors = static_cast<uint32_t>(bits <= 8 ? table.size() / 4 : 0);
  const std::array<uint32_t, 4> to_info_size{0, 0, offset, 40};
  const std::array<uint32_t, 7> from_planes{1U | bits << 16U, coding, 0, 0, 0, colors, 0};
  return "BM" + stored(to_info_size) + stored(size.width) + stored(size.height) + stored(from_planes) + table + pixels;
}

TEST_F(PictureFormat, Rle4WithRunsLiteralsAndMoves) {
  const std::string greys = stored(std::array<uint32_t, 3>{0, 0x333333, 0xffffff});
  const std::string bottom_row = "\x05\x12\x00\x00"s;
  const std::string top_row = "\x00\x02\x02\x00\x00\x03\x21\x20\x00\x01"s;
  write_text("a.bmp", bmp({5, 2}, 4, 2, greys, bottom_row + top_row));
  EXPECT_THAT(channel_of("a.bmp", "Y"), near({0, 0, 1, 0.2, 1, 0.2, 1, 0.2, 1, 0.2}));
  write_text("a.bmp", bmp({5, 2}, 4, 2, greys, bottom_row));
  EXPECT_THAT(fails(1, "normbake planar a.bmp -o o.png"), HasSubstr("cut short"));
}

TEST_F(PictureFormat, AFourthByteThatIsNoAlpha) {
  write_text("masks.bmp",
             bmp({1, 1}, 32, 3, stored(std::array<uint32_t, 3>{0xff00, 0xff0000, 0xff000000}), "\x11\x33\x66\x99"));
  write_text("zero.bmp", bmp({1, 2}, 32, 0, "", "abc\0abc\0"s));
  write_text("used.bmp", bmp({1, 2}, 32, 0, "", "abc\0abcd"s));
  EXPECT_THAT(channel_names("masks.bmp"), ElementsAre("R", "G", "B"));
  EXPECT_THAT(channel_of("masks.bmp", "R"), near({0.2}));
  EXPECT_THAT(channel_names("zero.bmp"), ElementsAre("R", "G", "B", "extra1"));
  EXPECT_THAT(channel_names("used.bmp"), ElementsAre("R", "G", "B", "A"));

  const std::string up_to_alpha_bits = "\0\0\2\0\0\0\0\0\0\0\0\0\4\0\4\0\x20"s;
  write_text("none.tga", up_to_alpha_bits + '\0' + std::string(64, '\0'));
  write_text("eight.tga", up_to_alpha_bits + '\x08' + std::string(64, '\0'));
  EXPECT_THAT(channel_names("none.tga"), ElementsAre("R", "G", "B", "extra1"));
  EXPECT_THAT(channel_names("eight.tga"), ElementsAre("R", "G", "B", "A"));
}

TEST_F(PictureFormat, PnmsWithCommentsAndAnyLineEnding) {
  for (const std::string& text :
       {"P2 2 1 10\n2 10"s, "P2\r\n# note\r\n2 1\r\n10\r\n2 10\r\n"s, "P2\r# note\r2 1#size\r10\r2 # half\r10"s,
        "P5 2 1 10\n\x02\x0a"s, "P5\r\n2 1\r\n10\r\n\x02\x0a"s}) {
    write_text("a.pgm", text);
    EXPECT_THAT(channel_of("a.pgm", "Y"), near({0.2, 1})) << text;
  }
  write_text("a.pgm", "P5 2 1 10\r\x0a\x02");
  EXPECT_THAT(channel_of("a.pgm", "Y"), near({1, 0.2}));
  write_text("a.ppm", "P3 1 1 10\n1 2 3");
  EXPECT_THAT(channel_of("a.ppm", "B"), near({0.3}));
}

TEST_F(PictureFormat, APsdNeedsARealComposite) {
  const auto psd = [](char is_real) {
    const std::string header =
        "8BPS\0\1\0\0\0\0\0\0\0\1"s + big_endian(1) + big_endian(2) + "\0\x08\0\1"s + big_endian(0);
    const std::string other = "8BIM\x0f\xa0\2ab\0"s + big_endian(1) + "x\0"s;
    const std::string version = "8BIM\x04\x21\0\0"s + big_endian(17) + big_endian(1) + is_real + std::string(13, '\0');
    const std::string layers = big_endian(8) + std::string(8, '\0');
    return header + big_endian(other.size() + version.size()) + other + version + layers + "\0\0\x33\xff"s;
  };
  write_text("real.psd", psd(1));
  write_text("blank.psd", psd(0));
  EXPECT_THAT(channel_of("real.psd", channel_names("real.psd").front()), near({0.2, 1}));
  EXPECT_THAT(fails(1, "normbake planar blank.psd -o o.png"), HasSubstr("Maximize Compatibility"));
}

TEST_F(PictureFormat, AnExrOfOneLayerAnswersToShortAndFullNames) {
  ok("oiiotool --pattern noise:type=uniform 9x7 3 -d half -o plain.exr");
  ok("oiiotool plain.exr --chnames View.Combined.R,View.Combined.G,View.Combined.B -o layer.exr");
  ok("oiiotool plain.exr --chnames one.R,two.G,two.B -o two.exr");
  expect_same_bake("plain.exr", "layer.exr");
  expect_same_bake("plain.exr --channel g", "layer.exr --channel g");
  expect_same_bake("plain.exr --channel g", "layer.exr --channel View.Combined.G");
  EXPECT_THAT(fails(1, "normbake planar layer.exr -o o.png --channel Other.G"), HasSubstr("no channel"));
  EXPECT_THAT(fails(1, "normbake planar two.exr -o o.png"), HasSubstr("one.R"));
}

TEST_F(PictureFormat, ACroppedExrKeepsItsDisplayWindow) {
  const Field noise = Field::noise({600, 300}, 1);
  const auto cropped = [&](int x, int y) {
    const bool inside = x >= 10 && x < 50 && y >= 135 && y < 270;
    return inside ? std::round(noise.values[noise.index(x, y)] * 256) / 256 : kNodata;
  };
  write_image("whole.exr", image_of(Field::of(noise.size, cropped), "float"));
  ok("oiiotool whole.exr --crop 40x135+10+135 -o rows.exr");
  ok("oiiotool rows.exr --tile 16 16 -d half -o tiles.exr");
  ok("oiiotool rows.exr --origin +3+140 --fullsize 600x300-7+5 -o moved.exr");
  for (const char* name : {"rows.exr", "tiles.exr", "moved.exr"}) expect_same_bake("whole.exr", name);
  ok("oiiotool whole.exr --fullsize 20x20+5+5 -o overscan.exr");
  expect_same_bake("whole.exr", "overscan.exr");
}

TEST_F(PictureFormat, APngIsTurnedAsItsExifSays) {
  write_image("base.png", noise_image({23, 11}));
  const std::string turn_right = "eXIfMM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0"s;
  const uint32_t crc = crc32_gzip_refl(0, reinterpret_cast<const uint8_t*>(turn_right.data()), turn_right.size());
  constexpr size_t kAfterHeader = 33;
  for (const char* interlace : {"None", "PNG"}) {
    ok(fmt::format("convert base.png -rotate 270 -strip -interlace {} a.png", interlace));
    write_text("a.png", read_text("a.png").insert(kAfterHeader,
                                                  big_endian(turn_right.size() - 4) + turn_right + big_endian(crc)));
    expect_same_bake("base.png", "a.png");
  }
}

}  // namespace
}  // namespace normbake::test
