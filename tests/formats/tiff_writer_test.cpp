// The TIFF writer, called directly and judged by GDAL and its validator of COGs.
#include "pipeline/formats/tiff/tiff_writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "pipeline/formats/tiff/mask_bits.h"
#include "pipeline/formats/tiff/tiff_tiles.h"
#include "pipeline/run/band_pipeline.h"
#include "tests/support/every_target.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using testing::ElementsAre;

constexpr Plane kValuesPlane{.name = "values", .components = 1, .mip_rule = MipRule::masked_mean};

/// In whole 8-bit codes. Each level has others, so that a tile in the wrong place shows.
int code_at(int level, int x, int y) { return (7 * x + 13 * y + x * y / 5 + 31 * level) % 200; }

/// Whole tiles of 1 and of 0, and then values on both sides of each threshold.
float mask_at(int x, int y) {
  constexpr std::array kValues{0.0F, 0.001F, 0.49F, 0.5F, 1.0F};
  if (x < 64) return y < 32 ? 1 : 0;
  return kValues.at((x + 3 * y + x / 7) % kValues.size());
}

/// Each channel is 10 codes above the one before.
Packing packing_of(ChannelSet channels, Depth depth) {
  Packing packing{.has_alpha = channels.alpha, .depth = depth};
  for (int k = 0; k < channels.count(); ++k)
    packing.channels.push_back({.plane = &kValuesPlane, .bias = static_cast<float>(10 * k) / 255});
  return packing;
}

OutputLayout cog_layout(Size size, ChannelSet channels = kGrey, Depth depth = Depth::u8) {
  OutputLayout layout{.size = size, .packing = packing_of(channels, depth), .band_rows = 32};
  layout.levels = mip_level_count(size);
  layout.georeference = Georeference{.transform = {500, 2, 0, 900, 0, -2}};
  return layout;
}

/// A band of every level in turn, as a bake interleaves them.
void encode(const OutputLayout& layout, Encoder& encoder) {
  const std::unique_ptr<Compressor> compressor = encoder.make_compressor();
  const Rows<float> values(layout.size.width, 2);
  for (int top = 0; top < layout.size.height; top += layout.band_rows) {
    Chunks chunks;
    for (int level = 0; level < layout.levels; ++level) {
      const Size size = mip_size(layout.size, level);
      PlaneRow row(size.width);
      row.add(kValuesPlane, {values[0]});
      row.add(kMaskPlane, {values[1]});
      for (int y = top; y < std::min(top + layout.band_rows, size.height); ++y) {
        for (int x = 0; x < size.width; ++x) {
          values[0][x] = static_cast<float>(code_at(level, x, y)) / 255;
          values[1][x] = mask_at(x, y);
        }
        compressor->add_row(level, y, row, chunks);
      }
    }
    encoder.append(chunks);
  }
  encoder.finish();
}

class TiffWriter : public Workspace {
 protected:
  std::string write(const OutputLayout& layout, uint64_t most_classic_bytes = UINT32_MAX) {
    names_.push_back(fmt::format("{}.tif", names_.size()));
    layouts_.push_back(layout);
    OutputFile file(names_.back());
    TiffEncoder encoder(file, layout, most_classic_bytes);
    encode(layout, encoder);
    file.commit();
    return names_.back();
  }

  /// Expects GDAL to read the right samples and masks from all that was written, and returns its line on each file.
  std::vector<std::string> read_all() {
    const Outcome outcome = shell(fmt::format("$project/tests/support/check_tiffs {}", fmt::join(names_, " ")));
    EXPECT_EQ(outcome.err, "");
    for (size_t i = 0; i < names_.size(); ++i) {
      SCOPED_TRACE(names_[i]);
      expect_samples(layouts_[i], read_text(names_[i] + ".samples"));
      if (layouts_[i].voids != Voids::mask) continue;
      EXPECT_TRUE(read_text(names_[i] + ".masks") == masks_of(layouts_[i]));
    }
    std::vector<std::string> lines;
    std::istringstream text(outcome.out);
    for (std::string line; std::getline(text, line);) lines.push_back(line);
    EXPECT_EQ(lines.size(), names_.size());
    return lines;
  }

 private:
  template <class Visit>
  static void for_each_pixel(const OutputLayout& layout, const Visit& visit) {
    for (int level = 0; level < layout.levels; ++level) {
      const Size size = mip_size(layout.size, level);
      for (int i = 0; i < size.pixels(); ++i) visit(level, i % size.width, i / size.width);
    }
  }

  static void expect_samples(const OutputLayout& layout, const std::string& floats) {
    std::vector<int> expected;
    for_each_pixel(layout, [&](int level, int x, int y) {
      for (int k = 0; k < layout.packing.channel_count(); ++k) expected.push_back(code_at(level, x, y) + 10 * k);
    });
    ASSERT_EQ(floats.size(), expected.size() * sizeof(float));
    const Depth depth = layout.packing.depth;
    const double whole = is_float(depth) ? 1 : std::pow(256, depth_bytes(depth)) - 1;
    for (size_t i = 0; i < expected.size(); ++i) {
      float sample = 0;
      std::memcpy(&sample, floats.data() + i * sizeof sample, sizeof sample);
      ASSERT_NEAR(sample / whole * 255, expected[i], 1e-4) << i;
    }
  }

  static std::string masks_of(const OutputLayout& layout) {
    std::string masks;
    for_each_pixel(layout, [&](int level, int x, int y) {
      const bool is_valid = level == 0 ? mask_at(x, y) >= 0.5 : mask_at(x, y) > 0;
      masks += is_valid ? '\xff' : '\0';
    });
    return masks;
  }

  std::vector<std::string> names_;
  std::vector<OutputLayout> layouts_;
};

constexpr const char* kValidCog = "layout=COG complaints=[] ";

TEST_F(TiffWriter, CogsAreValidAtEveryDepthAndCompression) {
  for (const ChannelSet channels : {kGrey, kGreyAlpha, kRgb, kRgba}) {
    for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
      OutputLayout layout = cog_layout({67, 45}, channels, depth);
      for (const Compression compression : {Compression::none, Compression::fast}) {
        layout.compression = compression;
        write(layout);
      }
    }
  }
  EXPECT_THAT(read_all(), testing::Each(AllOf(HasSubstr(kValidCog), HasSubstr("tile=32x32"))));
}

TEST_F(TiffWriter, CogsAreValidAtAwkwardSizesWithAndWithoutMasks) {
  for (const Size size : {Size{1, 1}, {2, 1}, {1, 70}, {131, 1}, {32, 32}, {33, 65}, {200, 97}}) {
    OutputLayout layout = cog_layout(size);
    write(layout);
    layout.voids = Voids::mask;
    write(layout);
    layout.compression = Compression::none;
    write(layout);
  }
  EXPECT_THAT(read_all(), testing::Each(HasSubstr(kValidCog)));
}

TEST_F(TiffWriter, CogTilesAre256WhereBandsAllowIt) {
  OutputLayout layout = cog_layout({600, 300});
  layout.band_rows = tiff_band_rows(layout);
  write(layout);
  EXPECT_THAT(read_all(), ElementsAre(AllOf(HasSubstr(kValidCog), HasSubstr("tile=256x256"))));
  layout.levels = 1;
  layout.band_rows = 64;
  EXPECT_EQ(tiff_band_rows(layout), 64);
}

TEST_F(TiffWriter, PlainFilesHaveMasksAndNodata) {
  OutputLayout layout = cog_layout({1100, 70});
  layout.levels = 1;
  layout.voids = Voids::mask;
  write(layout);
  layout.compression = Compression::none;
  write(layout);
  layout.voids = Voids::nan;
  layout.packing.depth = Depth::f32;
  write(layout);
  const auto masked = AllOf(HasSubstr("layout=None"), HasSubstr("nodata=None"));
  EXPECT_THAT(read_all(), ElementsAre(masked, masked, HasSubstr("nodata=nan")));
}

TEST_F(TiffWriter, ValuesThatAreNoColoursAreNoAlpha) {
  for (const ChannelSet channels : {kRg, kRgAlpha, kFourValues}) write(cog_layout({40, 9}, channels));
  EXPECT_THAT(read_all(), ElementsAre(HasSubstr(" Gray,Undefined "), HasSubstr(" Gray,Undefined,Alpha "),
                                      HasSubstr(" Red,Green,Blue,Undefined ")));
}

TEST_F(TiffWriter, OnlyWhatIsTooLargeBecomesBigTiff) {
  OutputLayout layout = cog_layout({100, 70}, kRgb);
  layout.voids = Voids::mask;
  for (const bool is_georeferenced : {true, false}) {
    if (!is_georeferenced) layout.georeference.reset();
    const size_t classic_bytes = read_text(write(layout)).size();
    EXPECT_EQ(read_text(write(layout, classic_bytes)).substr(0, 3), "II*");
    EXPECT_EQ(read_text(write(layout, classic_bytes - 1)).substr(0, 3), "II+");
  }
  EXPECT_THAT(read_all()[2], HasSubstr(kValidCog));
}

/// A base level of 16 MiB or more is moved by the file system, if that can, and a smaller one is copied.
TEST_F(TiffWriter, CogsKeepTheirBytesAndHashHoweverTheBaseLevelMoves) {
  for (const int side : {300, 1030}) {
    OutputLayout layout = cog_layout({side, side}, kRgba, Depth::f32);
    layout.compression = Compression::none;
    OpenOutput output("a.tif", layout, Hashing::on);
    encode(layout, *output.encoder);
    EXPECT_EQ(output.hash.finish({}), hash_content(output.file.file(), {}));
    output.file.commit();
    ok("/usr/bin/python3 -m osgeo_utils.samples.validate_cloud_optimized_geotiff --full-check=yes a.tif");

    Bytes memory;
    OutputFile in_memory("a.tif", memory);
    TiffEncoder encoder(in_memory, layout);
    encode(layout, encoder);
    EXPECT_TRUE(text_of(memory.view()) == read_text("a.tif"));
  }
}

TEST_F(TiffWriter, AGeoTiffWithMipsIsACogOfThePlainFilesPixels) {
  write_image("heights.tif", noise_image({700, 530}));
  for (const std::string corners : {"500000 5300 507000 0", "500000 0 507000 5300"}) {
    ok("gdal_translate -q -ot Float32 -scale 0 65535 0 20 -a_srs EPSG:32632 -a_ullr " + corners +
       " heights.tif in.tif");
    ok("normbake planar in.tif -o plain.tif; normbake planar in.tif -o cog.tif --mips --threads 1;"
       "normbake planar in.tif -o again.tif --mips --threads 3; cmp cog.tif again.tif");
    EXPECT_THAT(ok("$project/tests/support/check_tiffs cog.tif"),
                AllOf(HasSubstr(kValidCog), HasSubstr("tile=256x256")));
    EXPECT_TRUE(same_pixels("cog.tif", "plain.tif"));
    const std::string place = " | jq -c '[.geoTransform, .coordinateSystem.wkt]'";
    EXPECT_EQ(ok("gdalinfo -json cog.tif" + place), ok("gdalinfo -json in.tif" + place));
  }
}

TEST_F(TiffWriter, VoidsOfABakeAreMaskedOrNan) {
  Image heights = noise_image({300, 20}, 1, 255, "float");
  heights.samples[300 * 5 + 270] = -9999;
  write_image("heights.tif", heights);
  ok("gdal_translate -q -a_nodata -9999 -a_srs EPSG:32632 -a_ullr 500000 20 500300 0 heights.tif in.tif;"
     "normbake planar in.tif --map hillshade --mips -o shade.tif;"
     "normbake planar in.tif --map slope --mips -o slope.tif");
  EXPECT_EQ(ok("$project/tests/support/check_tiffs shade.tif slope.tif"),
            fmt::format("{0}tile=256x256 Gray nodata=None\n{0}tile=256x256 Gray nodata=nan\n", kValidCog));
  const std::string masks = read_text("shade.tif.masks");
  EXPECT_EQ(masks.find('\0'), 300 * 5 + 270);
  EXPECT_EQ(std::ranges::count(masks, '\0'), 1);
  EXPECT_TRUE(masks == read_text("slope.tif.masks"));
}

TEST(MaskBits, AreTheSameOnEveryTarget) {
  const Rows<float> values(11, 1);
  std::ranges::copy(std::array<float, 13>{1, 0, 0.5, 0.49, 0, 0, 0, 1, 0, 1, 1, 1, 1}, values[0]);
  const auto packed = on_every_target([&] {
    std::array<std::byte, 2> bits{};
    pack_mask_bits(values[0], 11, 0.5, bits.data());
    return bits;
  });
  EXPECT_THAT(packed, ElementsAre(std::byte{0b1010'0001}, std::byte{0b0110'0000}));
}

}  // namespace
}  // namespace normbake::test
