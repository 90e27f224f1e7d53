#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

class GoldenFolder : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    ok("normbake-samples stones 64 64 uint16 0 none 1 in.png; mkdir golden build");
  }

  /// Bakes `name` into both folders, each with flags of its own.
  static void bake(const std::string& name, const std::string& golden, const std::string& build) {
    ok(fmt::format("normbake planar in.png -o golden/{0} {1}; normbake planar in.png -o build/{0} {2}", name, golden,
                   build));
  }

  /// Changes one byte of the last `distance`.
  static void spoil_near_end(const std::string& path, size_t distance) {
    std::string bytes = read_text(path);
    bytes[bytes.size() - distance] ^= 0x40;
    write_text(path, bytes);
  }
};

TEST_F(GoldenFolder, EqualBytesAreNotDecodedAndHiddenFilesDoNotCount) {
  for (const std::string folder : {"golden", "build"}) {
    write_text(folder + "/undecodable.png", "\x89PNG\r\n\x1a\n cut off");
    write_text(folder + "/.state", folder);
    ok(fmt::format("mkdir {0}/.job.normbake; echo {0} >{0}/.job.normbake/journal; ln -s . {0}/circle", folder));
  }
  bake("deep/n.png", "--compression fast", "--compression none");
  EXPECT_EQ(ok("normbake compare golden build"), "1 identical, 1 with equal pixels\n");
}

TEST_F(GoldenFolder, EveryKindOfFaultIsNamed) {
  ok("cp in.png golden/gone.png; cp in.png build/extra.png; echo 1 >golden/n.pgw; echo 2 >build/n.pgw\n"
     "normbake centroid in.png -o golden/points.csv; normbake centroid in.png -o build/points.csv --radius 9");
  bake("size.png", "", "--resize 50%");
  bake("strength.png", "", "--amplitude 1.1%");
  bake("encoding.png", "", "--encoding octahedral");
  bake("kind.png", "--map slope", "--map hillshade");
  bake("levels.dds", "", "--mips false");
  const Outcome outcome = shell("normbake compare golden build --max-angle 0.1");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "7 different, 1 missing, 1 new\n");
  for (const char* fault : {"build/gone.png is missing", "build/extra.png is new", "golden/n.pgw in its bytes",
                            "golden/points.csv in its bytes", "build/size.png: is 32x32", "golden/strength.png by ",
                            "encoding=octahedral", "holds hillshade, but", "0 mip levels, not 6"})
    EXPECT_THAT(outcome.err, HasSubstr(fault));
}

TEST_F(GoldenFolder, MipLevelsCountThoughTheBaseIsEqual) {
  // Roughness is its constant at the base, and grows with the bumps in the levels.
  for (const char* name : {"r.dds", "r.ktx2", "r.exr", "r.tif"})
    bake(name, "--map roughness --mips", "--map roughness --mips --amplitude 9%");
  bake("zstd.ktx2", "--map roughness --compression zstd", "--map roughness --compression zstd --amplitude 9%");
  bake("plain.dds", "--compression none", "--compression none");
  spoil_near_end("build/plain.dds", 4);
  const std::string faults = fails(1, "normbake compare golden build");
  for (const std::string name : {"r.dds", "r.ktx2", "r.exr", "r.tif", "zstd.ktx2"})
    EXPECT_THAT(faults, HasSubstr("golden/" + name + " in roughness at mip level 1 by"));
  EXPECT_THAT(faults, HasSubstr("golden/plain.dds at mip level 6 by"));
  ok("normbake compare golden/r.dds build/r.dds --max-difference 0");
  (void)fails(1, "normbake compare golden/r.dds build/r.dds --strict");
}

TEST_F(GoldenFolder, EachLevelIsReadFromItsOwnPlace) {
  ok("normbake planar in.png -o exact.exr -o n.tif -o n.dds -o n.ktx2 --mips --compression none --amplitude 3%\n"
     "normbake planar in.png -o bc5.dds -o bc5.ktx2 --amplitude 3%; normbake compare bc5.dds bc5.ktx2 --strict");
  for (const std::string other : {"exact.exr", "n.dds", "n.ktx2", "bc5.dds"}) {
    const auto report = nlohmann::json::parse(shell("normbake compare --strict --json n.tif " + other).out);
    const auto& levels = report["files"][0]["differences"];
    EXPECT_EQ(levels.size(), 7) << other;
    for (const auto& level : levels) EXPECT_LT(level["mean"], other == "bc5.dds" ? 2 : 0.4) << other;
  }
}

TEST_F(GoldenFolder, InternalMasksCountAtEveryLevel) {
  write_image("left.png", image_of(Field::of({64, 64}, [](int x, int) { return x < 32; }), "uint8"));
  write_image("top.png", image_of(Field::of({64, 64}, [](int, int y) { return y < 32; }), "uint8"));
  ok("export GDAL_TIFF_INTERNAL_MASK=YES\n"
     "masked() { gdal_translate -q -b 1 -mask 1 -scale 0 255 9 9 -co COMPRESS=DEFLATE $1 $2; gdaladdo -q $2 2; }\n"
     "masked left.png golden/m.tif; masked top.png build/m.tif");
  const auto report = nlohmann::json::parse(shell("normbake compare golden build --json").out);
  const auto& differences = report["files"][0]["differences"];
  ASSERT_EQ(differences.size(), 4);
  EXPECT_EQ(differences[0]["lone_voids"], 64 * 32);
  EXPECT_EQ(differences[2]["lone_voids"], 32 * 16);
  EXPECT_EQ(differences[3]["mean"], 0.5);
}

TEST_F(GoldenFolder, AlphaCounts) {
  Image heights = read_image("in.png");
  for (float& sample : heights.samples) sample = std::round(sample * 255) / 1020;
  heights.type = "float";
  write_image("low.exr", heights);
  for (float& sample : heights.samples) sample += 0.25F;
  write_image("high.exr", heights);
  ok("normbake planar low.exr -o golden/n.png --alpha height; normbake planar high.exr -o build/n.png --alpha height\n"
     "normbake compare golden/n.png build/n.png --max-angle 0.01");
  EXPECT_THAT(fails(1, "normbake compare golden build --max-angle 1 --max-mean 1"), HasSubstr(" in alpha by 0.25"));
  EXPECT_EQ(ok("normbake compare golden build --max-angle 1 --max-difference 0.26"), "1 within the limits\n");
}

TEST_F(GoldenFolder, VoidsAndPlacesCount) {
  write_image("whole.tif", image_of(Field::of({40, 40}, [](int, int) { return 7.0; }), "float"));
  write_image("holed.tif", image_of(Field::of({40, 40}, [](int x, int) { return x < 2 ? -1.0 : 7.0; }), "float"));
  ok("place() { gdal_translate -q -a_nodata -1 -a_srs EPSG:32632 -a_ullr $1 40 $(($1 + 40)) 0 $2 $3; }\n"
     "place 500000 whole.tif a.tif; place 500000 holed.tif b.tif; place 500001 whole.tif c.tif\n"
     "slope() { normbake planar $1 -o $2 --map slope --mips; }\n"
     "slope a.tif golden/void.tif; slope b.tif build/void.tif; cp golden/{void,moved}.tif; slope c.tif "
     "build/moved.tif");
  EXPECT_THAT(fails(1, "normbake compare golden build --max-angle 90"),
              AllOf(HasSubstr("void.tif in slope at 80 pixels that are void in only one"),
                    HasSubstr("moved.tif in its georeferencing")));
}

TEST_F(GoldenFolder, PicturesAreComparedByChannelAndFilesCanBeLeftOut) {
  Image colours{{32, 32}, 3, noise_image({96, 32}).samples};
  write_image("golden/albedo.png", colours);
  for (float& sample : colours.samples) sample = 0.5F + (sample - 0.5F) / 2;  // the same directions
  write_image("build/albedo.png", colours);
  EXPECT_THAT(fails(1, "normbake compare golden build --max-angle 5"), HasSubstr("in channel 0 by 0.2"));
  ok("cp in.png golden; cp in.png build; normbake compare golden build --exclude 'alb*'");
}

TEST_F(GoldenFolder, NothingToCompareIsNoSuccess) {
  EXPECT_THAT(fails(1, "normbake compare golden build"), HasSubstr("neither folder"));
  EXPECT_THAT(fails(1, "normbake compare golden bulid"), HasSubstr("bulid"));
  EXPECT_THAT(fails(2, "normbake compare golden in.png"), HasSubstr("two folders"));
}

}  // namespace
}  // namespace normbake::test
