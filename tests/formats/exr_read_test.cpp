// Our decoder of ZIP EXRs delivers what OpenImageIO does, and leaves the rest to it.
#include <fmt/core.h>

#include "pipeline/formats/exr/zip_exr_decoder.h"
#include "pipeline/formats/reader.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

std::vector<std::byte> all_blocks(Decoder& decoder) {
  const PixelLayout& layout = decoder.layout();
  std::vector<std::byte> pixels;
  for (int y = 0; y < layout.size.height; y += layout.block.height) {
    for (int x = 0; x < layout.size.width; x += layout.block.width) {
      const Rect area = Rect{x, y, layout.block.width, layout.block.height}.clipped(Rect::of(layout.size));
      const size_t start = pixels.size();
      pixels.resize(start + area.size().pixels() * layout.pixel_bytes());
      decoder.read(area, &pixels[start]);
    }
  }
  return pixels;
}

void expect_as_through_oiio(const Path& path) {
  const ImageFile ours = open_image(path);
  const std::unique_ptr<Decoder> reference = oiio_opener("openexr")(path);
  const Metadata expected = reference->metadata();
  EXPECT_TRUE(ours.layout == reference->layout());
  EXPECT_EQ(ours.metadata.format, expected.format);
  EXPECT_EQ(ours.metadata.channel_names, expected.channel_names);
  EXPECT_EQ(ours.metadata.channel_prefix, expected.channel_prefix);
  EXPECT_EQ(ours.metadata.description, expected.description);
  EXPECT_EQ(ours.metadata.orientation, expected.orientation);
  EXPECT_TRUE(all_blocks(*ours.open()) == all_blocks(*reference));
}

class ExrRead : public Workspace {
 protected:
  /// Writes `a.exr`: a gradient, which shrinks, with noise at the top, whose chunks are stored as they are.
  static void make(int channels, const std::string& options) {
    ok(
        fmt::format("oiiotool --pattern noise:type=uniform:min=-99:max=99 83x3 {0} "
                    "--pattern fill:topleft=0,1,2,3:topright=1,5,0,2:bottomleft=4,0,1,1:bottomright=2,2,7,0 83x71 {0} "
                    "--paste +0+0 -d float --compression zip {1} -o a.exr",
                    channels, options));
  }
};

TEST_F(ExrRead, CommonKindsAreOursAndEqualOpenImageIO) {
  for (const int channels : {1, 3, 4}) {
    for (const char* options : {"--orientation 1", "-d half --compression zips --caption words", "--tile 32 16 -d half",
                                "--origin -5+7 --fullpixels --attrib openexr:lineOrder decreasingY"}) {
      SCOPED_TRACE(fmt::format("{} channels, {}", channels, options));
      make(channels, options);
      EXPECT_NE(open_zip_exr("a.exr"), nullptr);
      expect_as_through_oiio("a.exr");
    }
  }
}

TEST_F(ExrRead, OfAMipChainTheTopLevelIsRead) {
  make(1, "--chnames height");
  ok("exrmaketiled -m -t 16 16 a.exr mips.exr");
  EXPECT_NE(open_zip_exr("mips.exr"), nullptr);
  expect_as_through_oiio("mips.exr");
}

TEST_F(ExrRead, OtherKindsAreDeclined) {
  for (const char* options : {"--compression piz", "--crop 40x40+3+3", "--chnames X,Y,Z", "--chnames a.R,a.G,a.B",
                              "-d R=half", "-d uint32", "--orientation 6"}) {
    make(3, options);
    EXPECT_EQ(open_zip_exr("a.exr"), nullptr) << options;
  }
}

TEST_F(ExrRead, DamageAndTruncationAreFound) {
  // Halves, so that the last chunk shrinks: only a compressed one has a checksum.
  for (const char* options : {"-d half", "-d half --tile 32 16"}) {
    make(1, options);
    const std::string whole = read_text("a.exr");
    std::string damaged = whole;
    damaged[damaged.size() - 20] ^= 1;
    write_text("damaged.exr", damaged);
    write_text("short.exr", whole.substr(0, whole.size() - 1));
    EXPECT_THAT(fails(1, "normbake planar damaged.exr -o out.png --amplitude 1"),
                HasSubstr("damaged.exr: cannot be decoded"));
    EXPECT_THAT(fails(1, "normbake planar short.exr -o out.png --amplitude 1"),
                HasSubstr("short.exr: cannot be decoded"));
  }
}

TEST_F(ExrRead, ADamagedHeaderIsFound) {
  make(1, "");
  ok("sed s/box2i/box2j/ a.exr >damaged.exr");
  EXPECT_THAT(fails(1, "normbake planar damaged.exr -o out.png --amplitude 1"), HasSubstr("cannot be decoded"));
}

TEST_F(PublicData, EveryExrReadsAsThroughOpenImageIO) {
  for (const std::string& name : files_in("data/formats/exr")) {
    SCOPED_TRACE(name);
    if (name.ends_with(".exr")) expect_as_through_oiio("data/formats/exr/" + name);
  }
}

}  // namespace
}  // namespace normbake::test
