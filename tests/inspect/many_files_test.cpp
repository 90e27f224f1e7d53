#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using nlohmann::json;

class ManyFiles : public Workspace {
 protected:
  void SetUp() override {
    Workspace::SetUp();
    ok("normbake-samples stones 64 64 uint16 0 none 1 in.png\n"
       "normbake planar in.png -o maps/gl.png -o maps/deep/gl.dds --amplitude 3%\n"
       "normbake planar in.png -o maps/dx.png --amplitude 3% --convention directx\n"
       "normbake planar in.png -o maps/slope.tif --map slope");
  }
};

TEST_F(ManyFiles, ABadFileFailsButStopsNoOther) {
  write_text("maps/broken.png", read_text("maps/gl.png").substr(0, 400));
  write_text("maps/gl.png.aux.xml", "<PAMDataset/>");
  for (const std::string command : {"check", "preview -o 'out/{stem}.png'"}) {
    const Outcome outcome = shell("normbake " + command + " 'maps/*' 'none/*'");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("dx.png"), HasSubstr("gl.png"), HasSubstr("slope.")));
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("maps/broken.png: "), HasSubstr("'none/*' matches no file"),
                                   Not(HasSubstr("aux.xml"))));
  }
  const Outcome info = shell("normbake info maps/broken.png in.png");
  EXPECT_EQ(info.status, 1);
  EXPECT_THAT(info.out, HasSubstr("range:"));
}

TEST_F(ManyFiles, ResultsAreTheSameForAnyThreadsAndLittleMemory) {
  const std::string alone = ok("normbake check maps --json --threads 1");
  EXPECT_EQ(ok("normbake check maps --json --threads 4"), alone);
  EXPECT_EQ(ok("normbake check maps --json --threads 4 --memory 400K"), alone);
  EXPECT_THAT(fails(1, "normbake check maps --threads 4 --memory 1K"), HasSubstr("maps/dx.png: it needs"));
}

TEST_F(ManyFiles, ExpectHoldsNormalMapsToAConventionAndPassesOverOtherMaps) {
  EXPECT_EQ(fails(1, "normbake check maps --expect blender"),
            "maps/dx.png: is DirectX, not OpenGL; flip its green, or bake it with 'convention: opengl'\n");
  EXPECT_THAT(ok("normbake check maps/dx.png maps/slope.tif --expect unreal"), HasSubstr("holds slope"));
  EXPECT_THAT(fails(1, "normbake check maps/slope.tif --expect unreal"), HasSubstr("no normal map"));
  ok("normbake planar in.png -o world.png --convention unity --up y; normbake check world.png --expect unity");
}

TEST_F(ManyFiles, WherePixelsCannotTellTheRecordDecides) {
  write_image("level.png", image_of(Field::of({16, 16}, [](int, int) { return 0.5; }), "uint16"));
  ok("normbake planar level.png -o flat.png --convention directx; normbake check flat.png --expect directx --strict");
  EXPECT_THAT(fails(1, "normbake check flat.png --expect opengl"), HasSubstr("is DirectX"));
  const Image flat = read_image("flat.png");
  write_image("foreign.png", {flat.size, flat.channels, flat.samples});
  const Outcome lenient = shell("normbake check foreign.png --expect opengl");
  EXPECT_EQ(lenient.status, 0);
  EXPECT_THAT(lenient.err, HasSubstr("warning: cannot tell"));
  EXPECT_THAT(fails(1, "normbake check foreign.png --expect opengl --strict"), HasSubstr("cannot tell"));
}

TEST_F(ManyFiles, OtherImagesFailOnlyIfTheyAreNamed) {
  write_image("maps/colours.png", {{32, 32}, 3, noise_image({96, 32}).samples});
  write_text("maps/notes.txt", "text");
  ok("cp in.png maps; normbake centroid in.png -o maps/points.csv");
  EXPECT_THAT(ok("normbake check maps"), AllOf(HasSubstr("6 passed, 0 failed"), Not(HasSubstr("notes"))));
  EXPECT_THAT(ok("normbake check maps/points.csv"), HasSubstr("holds: a point list"));
  EXPECT_THAT(fails(1, "normbake check 'maps/*.png'"),
              AllOf(HasSubstr("colours.png: is no normal map"), HasSubstr("in.png: is no normal map")));
}

TEST_F(ManyFiles, JsonIsValidWhateverTheNames) {
  std::filesystem::create_directory("odd");
  std::filesystem::copy_file("maps/dx.png", "odd/a\"\\\n\xc3\xa9\xff.png");
  const std::string name = "odd/a\"\\\n\xc3\xa9\xef\xbf\xbd.png";
  const json check = json::parse(shell("normbake check odd --json --expect opengl").out);
  EXPECT_EQ(check["passed"], false);
  EXPECT_EQ(check["files"][0]["file"], name);
  EXPECT_EQ(check["files"][0]["convention"], "directx");
  EXPECT_EQ(json::parse(ok("normbake info odd --json"))["files"][0]["file"], name);
  const json compare = json::parse(shell("normbake compare maps/deep odd --json").out);
  EXPECT_EQ(compare["files"][0]["file"], name);
  EXPECT_EQ(compare["files"][0]["status"], "only_in_second");
  EXPECT_EQ(compare["files"][1]["status"], "only_in_first");
}

TEST_F(ManyFiles, PicturesMayLieBesideTheMapsButReplaceNone) {
  for (const char* extension : {"png", "webp"}) {
    const std::string command = fmt::format("normbake preview maps -o 'maps/{{dir}}/{{stem}}_lit.{}'", extension);
    const std::string first = ok(command);
    EXPECT_THAT(first, HasSubstr("wrote maps/deep/gl_lit."));
    EXPECT_EQ(ok(command), first);
    ok("rm maps/*_lit.* maps/deep/*_lit.*");
  }
  ok("cp maps/dx.png maps/gl_n.png");
  EXPECT_THAT(fails(2, "normbake preview 'maps/*.png' -o 'maps/{stem}_n.png'"), HasSubstr("also an input"));
  EXPECT_THAT(fails(1, "normbake preview maps/gl.png -o 'maps/{stem}_n.png'"), HasSubstr("--force"));
  EXPECT_EQ(read_text("maps/gl_n.png"), read_text("maps/dx.png"));
  ok("normbake preview maps/gl.png -o 'maps/{stem}_n.png' --force");
  EXPECT_THAT(fails(2, "normbake preview maps/gl.png maps/dx.png -o one.png"), HasSubstr("written twice"));
}

using Info = Workspace;

TEST_F(Info, TheRangeLeavesOutVoidsAndFills) {
  const auto ground = [](int x, int y) {
    if (x < 10) return y < 20 ? std::nan("") : -32767.0;
    return 100.0 + x + 0.25 * y;
  };
  write_image("dem.tif", image_of(Field::of({100, 300}, ground), "float"));
  EXPECT_THAT(ok("normbake info dem.tif --pixel-size 30"),
              HasSubstr("range:    110 to 273.75; 10% of the pixels are void\n"));
  EXPECT_THAT(ok("normbake info dem.tif --pixel-size 30 --no-range"), Not(HasSubstr("range:")));
  EXPECT_THAT(ok("normbake info dem.tif"), HasSubstr("273.75"));
}

TEST_F(Info, TakesATileSetOrAMosaicAsOneSurface) {
  for (const int column : {0, 1}) {
    const auto ramp = [&](int x, int y) { return 32.0 * column + x + y; };
    write_image(fmt::format("t_{}_0.tif", column), image_of(Field::of({32, 16}, ramp), "float"));
  }
  const json tiles = json::parse(ok("normbake info 't_{x}_{y}.tif' --pixel-size 9 --json"))["files"];
  ASSERT_EQ(tiles.size(), 1);
  EXPECT_EQ(tiles[0]["size"], json({64, 16}));
  EXPECT_EQ(tiles[0]["range"]["high"], 63 + 15);
  EXPECT_EQ(json::parse(ok("normbake info 't_*.tif' --json"))["files"].size(), 2);

  ok("gdal_translate -q -a_srs EPSG:32632 -a_ullr 500000 160 500320 0 t_0_0.tif west.tif\n"
     "gdal_translate -q -a_srs EPSG:32632 -a_ullr 500640 160 500960 0 t_1_0.tif east.tif");
  EXPECT_THAT(ok("normbake info west.tif east.tif --mosaic"),
              AllOf(HasSubstr("96x16, from 2 files"), HasSubstr("500000, 160 to 500960, 0"),
                    HasSubstr("0 to 78 m; 33.3% of the pixels are void")));
}

TEST_F(Info, APrintedRangeEnclosesTheHeights) {
  write_image("dem.tif",
              image_of(Field::of({8, 8}, [](int x, int) { return x < 4 ? 1000.0077 : 1001.0021; }), "float"));
  EXPECT_THAT(ok("normbake info dem.tif --pixel-size 30"), HasSubstr(" 1000 to 1001.01\n"));
}

}  // namespace
}  // namespace normbake::test
