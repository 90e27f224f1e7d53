// Offsets and values are those of Microsoft's DDS reference and the Khronos KTX 2.0 specification.
#include <fmt/core.h>

#include <cmath>

#include "pipeline/formats/image_file.h"
#include "pipeline/formats/record.h"
#include "tests/support/texture_file.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

class GpuTexture : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    write_image(
        "in.tif",
        image_of(Field::of({37, 10}, [](int x, int y) { return 3 * std::sin(x / 9.0) * std::cos(y / 7.0); }), "float"));
  }

  /// 37x10, 18x5, 9x2, 4x1, 2x1, 1x1
  static constexpr std::array<uint32_t, 6> kBc5Bytes{480, 160, 48, 16, 16, 16};
};

TEST_F(GpuTexture, DdsFieldByField) {
  ok("normbake planar in.tif -o o.dds --amplitude 1 --dds-header dx10");
  const std::string file = read_text("o.dds");
  EXPECT_EQ(file.substr(0, 4), "DDS ");
  EXPECT_EQ(words(file, 4, 7), (Words{124, 0xa1007, 10, 37, 480, 0, 6}));
  EXPECT_EQ(words(file, 76, 8), (Words{32, 4, 0x30315844, 0, 0, 0, 0, 0}));
  EXPECT_EQ(words(file, 108, 10), (Words{0x401008, 0, 0, 0, 0, 83, 3, 0, 1, 0}));
  EXPECT_EQ(file.size(), 148 + 736);
  EXPECT_STREQ(&file[32], "NBAKopengl exy");

  ok("normbake planar in.tif -o plain.dds --amplitude 1 --compression none --mips false");
  const std::string plain = read_text("plain.dds");
  EXPECT_EQ(words(plain, 4, 7), (Words{124, 0x100f, 10, 37, 148, 0, 1}));
  EXPECT_EQ(words(plain, 76, 9), (Words{32, 0x41, 0, 32, 0xff, 0xff00, 0xff0000, 0xff000000, 0x1000}));
  EXPECT_EQ(plain.size(), 128 + 1480);
}

TEST_F(GpuTexture, TheOldHeaderIsNvcompresssButForTheSignature) {
  const auto unsigned_header = [](const std::string& path) { return read_text(path).substr(0, 128).erase(32, 44); };
  ok("normbake planar in.tif -o n.png --depth 8 --amplitude 1");
  for (const auto& [ours, theirs] :
       {std::pair{"--codec bc5", "-normal -bc5"}, std::pair{"--codec bc3nm", "-normal -bc3n"},
        std::pair{"--map slope", "-bc4"}, std::pair{"--map slope,0", "-bc5"}}) {
    ok(fmt::format("normbake planar in.tif -o ours.dds --amplitude 1 {}; nvcompress {} n.png theirs.dds", ours,
                   theirs));
    EXPECT_EQ(unsigned_header("ours.dds"), unsigned_header("theirs.dds")) << ours;
    EXPECT_EQ(read_text("ours.dds").size(), read_text("theirs.dds").size()) << ours;
  }
}

TEST_F(GpuTexture, NvdecompressFindsXAndYInTheOldHeadersCodecs) {
  ok("normbake planar in.tif -o exact.png --amplitude 1\n"
     "for codec in bc5 bc3nm; do\n"
     "  normbake planar in.tif -o o.dds --amplitude 1 --codec $codec; nvdecompress o.dds\n"
     "  normbake compare exact.png o.tga --max-angle 3\n"
     "done");
}

TEST_F(GpuTexture, TheRecordSurvivesInADds) {
  for (const char* options :
       {"--convention directx --encoding hemi-octahedral --up x --swizzle -z,-y,x --alpha curvature --codec none",
        "--map bent-normal --convention directx --codec bc3nm", "--map hillshade", "--map height --stretch -3.5,3.25",
        "--map y,roughness,occlusion,curvature --convention directx", "--map slope,0.25,1"}) {
    ok(fmt::format("normbake planar in.tif --amplitude 1 -o o.dds -o o.ktx2 {}", options));
    const std::optional<OutputRecord> record = OutputRecord::parse(open_image("o.dds").metadata.description);
    EXPECT_EQ(record.value_or(OutputRecord{}).to_text(), open_image("o.ktx2").metadata.description);
  }
}

TEST_F(GpuTexture, Ktx2FieldByField) {
  ok("normbake planar in.tif -o o.ktx2 -o o.dds --amplitude 1");
  const std::string file = read_text("o.ktx2");
  const std::string dds = read_text("o.dds");
  EXPECT_EQ(file.substr(0, 12), "\xABKTX 20\xBB\r\n\x1A\n");
  EXPECT_EQ(words(file, 12, 12), (Words{141, 1, 37, 10, 0, 0, 1, 6, 0, 224, 60, 284}));
  EXPECT_EQ(words(file, 64, 4), (Words{0, 0, 0, 0}));
  EXPECT_EQ(words(file, 224, 15),
            (Words{60, 0, 0x380002, 0x10084, 0x303, 16, 0, 0x3f0000, 0, 0, 0xffffffff, 0x13f0040, 0, 0, 0xffffffff}));
  EXPECT_EQ(file.substr(284, 24), std::string("\x12\0\0\0KTXorientation\0rd\0\0\0", 24));

  size_t end = file.size();
  size_t in_dds = 128;
  for (size_t level = 0; level < kBc5Bytes.size(); ++level) {
    const uint32_t bytes = kBc5Bytes[level];
    end -= bytes;
    EXPECT_EQ(words(file, 80 + 24 * level, 6), (Words{static_cast<uint32_t>(end), 0, bytes, 0, bytes, 0}));
    EXPECT_EQ(end % 16, 0);
    EXPECT_EQ(file.substr(end, bytes), dds.substr(in_dds, bytes));
    in_dds += bytes;
  }
  EXPECT_LT(end - 284 - words(file, 60, 1)[0], 16);
}

TEST_F(GpuTexture, OtherReadersDecodeEveryLevelOfTheDds) {
  ok("normbake planar in.tif -o o.dds -o o.exr --mips --amplitude 1; normbake planar in.tif -o plain.dds --compression "
     "none --amplitude 1");
  for (int level = 0; level < 6; ++level) {
    const Image exact = read_image("o.exr", level);
    const Image bc5 = read_image("o.dds", level);
    const Image plain = read_image("plain.dds", level);
    ASSERT_EQ(bc5.size, exact.size);
    for (int i = 0; i < exact.size.pixels() * 2; ++i) {
      const auto [y, x] = std::div(i / 2, exact.size.width);
      ASSERT_NEAR(bc5.at(x, y, i % 2), exact.at(x, y, i % 2), 0.02) << level;
      ASSERT_NEAR(plain.at(x, y, i % 2), exact.at(x, y, i % 2), 0.6 / 255) << level;
    }
  }
  EXPECT_THAT(ok("nvddsinfo o.dds"), AllOf(HasSubstr("ATI2"), HasSubstr("Mipmap count: 6")));
}

TEST_F(GpuTexture, OurReaderKnowsEveryRecordedEncoding) {
  ok("normbake planar in.tif -o exact.exr --depth float --amplitude 1 --swizzle -y,-x,z --convention directx\n"
     "for encoding in xyz xy octahedral hemi-octahedral; do for compression in fast none; do\n"
     "  normbake planar in.tif -o o.dds -o o.ktx2 --amplitude 1 --swizzle -y,-x,z --convention directx --encoding "
     "$encoding --compression $compression\n"
     "  normbake compare exact.exr o.dds --max-angle 1.2; normbake compare o.ktx2 o.dds --max-angle 0\n"
     "done; done");
}

TEST_F(GpuTexture, WhatBc5CannotHoldIsRefusedWithARemedy) {
  EXPECT_THAT(fails(2, "normbake spherical in.tif -o o.dds"),
              AllOf(HasSubstr("BC5"), HasSubstr("encoding: octahedral"), HasSubstr("space: tangent")));
  EXPECT_THAT(fails(2, "normbake planar in.tif -o o.ktx2 --up y"), HasSubstr("encoding: octahedral"));
  EXPECT_THAT(fails(2, "normbake planar in.tif -o o.ktx2 --alpha mask"), HasSubstr("codec: none"));
  ok("normbake planar in.tif -o o.ktx2 --alpha mask --codec none");
  ok("normbake spherical in.tif -o o.dds --encoding octahedral; normbake sphere --size 16 -o ball.dds");
}

}  // namespace
}  // namespace normbake::test
