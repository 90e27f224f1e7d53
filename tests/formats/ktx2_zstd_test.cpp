#include <fmt/core.h>

#include <cmath>

#include "tests/support/texture_file.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

class Ktx2Zstd : public Workspace {
 protected:
  /// Three bands, half noise and half level.
  void SetUp() override {
    Workspace::SetUp();
    const Field noise = Field::noise({300, 600}, 1);
    const auto height = [&](int x, int y) { return x < 150 ? noise.values[noise.index(x, y)] : 0.5; };
    write_image("in.png", image_of(Field::of(noise.size, height), "uint16"));
  }
};

TEST_F(Ktx2Zstd, EachLevelIsOneFrameOfTheSameBytesAndTheSmallestComesFirst) {
  for (const char* codec : {"bc5", "none"}) {
    ok(
        fmt::format("normbake planar in.png --codec {0} -o plain.ktx2\n"
                    "normbake planar in.png --codec {0} --compression zstd --threads 1 -o z.ktx2\n"
                    "normbake planar in.png --codec {0} --compression zstd --threads 4 -o z4.ktx2; cmp z.ktx2 z4.ktx2\n"
                    "normbake compare plain.ktx2 z.ktx2 --max-angle 0",
                    codec));
    const std::string file = read_text("z.ktx2");
    const std::vector<std::string> plain = ktx2_levels(read_text("plain.ktx2"));
    const std::vector<std::string> levels = ktx2_levels(file);
    EXPECT_EQ(word(file, kKtx2Supercompression), 2);
    ASSERT_EQ(levels.size(), 10);
    EXPECT_LT(levels[0].size(), plain[0].size() * 6 / 10);

    uint32_t end = file.size();
    for (size_t level = 0; level < levels.size(); ++level) {
      const uint32_t length = levels[level].size();
      const uint32_t full_length = plain[level].size();
      end -= length;
      EXPECT_EQ(words(file, kKtx2LevelIndex + 24 * level, 6), (Words{end, 0, length, 0, full_length, 0}));
      write_text("level.zst", levels[level]);
      EXPECT_THAT(ok("zstd -qdf level.zst; zstd -lv level.zst"), HasSubstr("Zstandard Frames: 1\n"));
      EXPECT_TRUE(read_text("level") == plain[level]) << codec << ", level " << level;
    }
    EXPECT_EQ(end, word(file, 56) + word(file, 60));  // the end of the keys and values
  }
}

TEST_F(Ktx2Zstd, OtherProgramsFilesAreReadInAnyNumberOfFrames) {
  constexpr uint32_t kRgb16 = 84;
  ok("normbake planar in.png -o n.png; convert n.png -depth 16 -endian LSB rgb:texels\n"
     "split -b 400001 texels part-; zstd -c --no-check part-* >frames");
  write_text("theirs.ktx2", foreign_ktx2(kRgb16, 300, 600, read_text("frames"), 300 * 600 * 6));
  ok("normbake compare n.png theirs.ktx2 --max-angle 0");
}

TEST_F(Ktx2Zstd, DamageIsAnError) {
  ok("normbake planar in.png --compression zstd -o z.ktx2");
  const std::string file = read_text("z.ktx2");
  const size_t start = word(file, kKtx2LevelIndex);
  const uint32_t length = word(file, kKtx2LevelIndex + 8);
  const auto flipped = [&](size_t offset) { return with_word(file, offset, word(file, offset) ^ 1U); };
  for (const std::string& damaged : {
           file.substr(0, file.size() - 1),
           flipped(start),                                    // the frame's signature
           flipped(start + length / 2),                       // a texel
           flipped(file.size() - 4),                          // the checksum
           with_word(file, kKtx2LevelIndex + 8, length - 2),  // a length that cuts the checksum
           with_word(file, kKtx2LevelIndex + 8, length / 2), with_word(file, kKtx2LevelIndex + 8, 0),
           with_word(file, kKtx2LevelIndex + 4, UINT32_MAX),  // the offset's upper half
           with_word(file, kKtx2LevelIndex + 16, 16),         // the length before compression
           with_word(file, 24, 4'000'000),                    // the height
       }) {
    write_text("bad.ktx2", damaged);
    EXPECT_THAT(fails(1, "timeout 60 normbake check bad.ktx2"), AllOf(HasSubstr("bad.ktx2"), HasSubstr("again")));
  }
}

TEST_F(Ktx2Zstd, WhatCannotBeReadSaysSo) {
  const std::string block(16, '\0');
  write_text("bc7.ktx2", foreign_ktx2(145, 4, 4, block));
  write_text("basis.ktx2", foreign_ktx2(0, 4, 4, block));
  write_text("zlib.ktx2", with_word(foreign_ktx2(141, 4, 4, block), kKtx2Supercompression, 3));
  EXPECT_THAT(fails(1, "normbake check bc7.ktx2"), AllOf(HasSubstr("VkFormat 145"), HasSubstr("EAC RG11")));
  EXPECT_THAT(fails(1, "normbake check basis.ktx2"), HasSubstr("Basis Universal"));
  EXPECT_THAT(fails(1, "normbake check zlib.ktx2"), HasSubstr("only Zstandard"));
}

}  // namespace
}  // namespace normbake::test
