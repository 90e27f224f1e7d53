#include <fmt/core.h>

#include <cmath>
#include <random>

#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

class TileSet : public Workspace {
 protected:
  /// Writes `in/h_xX_yY.png` for `count` tiles, and the whole as `whole.png`.
  static void write_tiles(Size count, Size tile, int overlap, unsigned seed = 1) {
    const Image whole = noise_image(
        {count.width * (tile.width - overlap) + overlap, count.height * (tile.height - overlap) + overlap}, seed);
    write_image("whole.png", whole);
    for (int i = 0; i < count.pixels(); ++i) {
      const auto [y, x] = std::div(i, count.width);
      write_image(fmt::format("in/h_x{}_y{}.png", x, y), whole.cut(area_of(x, y, tile, overlap)));
    }
  }

  static Rect area_of(int x, int y, Size tile, int overlap) {
    return {x * (tile.width - overlap), y * (tile.height - overlap), tile.width, tile.height};
  }
};

TEST_F(TileSet, TilesAndStitchEqualTheWholeOnRandomCases) {
  const std::array kKernels{"planar --amplitude 3",
                            "planar --amplitude 3 --blur 2.5 --edge wrap",
                            "planar --amplitude 3 --operator central --edge mirror,clamp",
                            "planar --amplitude 3 --detail 0:1,6:1",
                            "spherical --amplitude 0.1 --blur 1",
                            "centroid --radius 7 --edge wrap"};
  for (unsigned seed = 0; seed < 18; ++seed) {
    std::mt19937 random(seed);
    const auto pick = [&](int least, int most) { return std::uniform_int_distribution(least, most)(random); };
    const Size count{pick(1, 4), pick(1, 3)};
    const Size tile{pick(4, 70), seed % 5 == 0 ? 300 : pick(4, 70)};
    const int overlap = pick(0, 2);
    const std::string command = fmt::format("normbake {} --threads {}", kKernels[seed % kKernels.size()], pick(1, 5));
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, command));
    ok("rm -rf in out");
    write_tiles(count, tile, overlap, seed);
    ok(
        fmt::format("{0} whole.png -o expected.png; {0} 'in/h_x{{x}}_y{{y}}.png' --overlap {1} -o "
                    "'out/{{x}}_{{y}}.png' -o stitched.png\n"
                    "cmp stitched.png expected.png; {0} whole.png --tile-size 32 -o 'out/cut_{{x}}_{{y}}.png'",
                    command, overlap));
    const Image expected = read_image("expected.png");
    for (int i = 0; i < count.pixels(); ++i) {
      const auto [y, x] = std::div(i, count.width);
      ASSERT_TRUE(
          same_pixels(read_image(fmt::format("out/{}_{}.png", x, y)), expected.cut(area_of(x, y, tile, overlap))));
    }
    for (int y = 0; y < expected.size.height; y += 32) {
      for (int x = 0; x < expected.size.width; x += 32) {
        ASSERT_TRUE(same_pixels(read_image(fmt::format("out/cut_{}_{}.png", x / 32, y / 32)),
                                expected.cut(Rect{x, y, 32, 32}.clipped(Rect::of(expected.size)))));
      }
    }
  }
}

TEST_F(TileSet, IndicesMayBePaddedOffsetOrCountUpwards) {
  write_tiles({2, 2}, {20, 20}, 0);
  ok("for x in 0 1; do for y in 0 1; do mv in/h_x${x}_y$y.png in/t_$(printf %03d $((x + 9)))_$((0 - y)).png; done; "
     "done\n"
     "normbake planar whole.png -o expected.png --amplitude 0.2\n"
     "normbake planar 'in/t_{x}_{y}.png' --flip-tile-y -o stitched.png -o 'out/{x}_{y}.png'; cmp stitched.png "
     "expected.png");
  EXPECT_THAT(files_in("out"), testing::ElementsAre("009_-1.png", "009_0.png", "010_-1.png", "010_0.png"));
}

TEST_F(TileSet, AMissingTileIsNodata) {
  write_tiles({3, 2}, {20, 20}, 0);
  const Image whole = read_image("whole.png");
  write_image("holed.tif",
              image_of(Field::of(whole.size,
                                 [&](int x, int y) { return x / 20 == 1 && y < 20 ? std::nanf("") : whole.at(x, y); }),
                       "float"));
  ok("rm in/h_x1_y0.png; normbake planar holed.tif -o expected.png --amplitude 2 --blur 1 --alpha mask\n"
     "normbake planar 'in/h_x{x}_y{y}.png' -o stitched.png -o 'out/{stem}.png' --amplitude 2 --blur 1");
  EXPECT_TRUE(same_pixels("stitched.png", "expected.png", 1.01 / 65535));
  EXPECT_EQ(files_in("out").size(), 5);
}

TEST_F(TileSet, TilesOfMixedDepthsShareOneScale) {
  const Image whole = noise_image({40, 20}, 1, 255);
  write_image("whole.png", whole);
  write_image("h_0_0.png", whole.cut({0, 0, 20, 20}));
  write_image("h_1_0.png", {{20, 20}, 1, whole.cut({20, 0, 20, 20}).samples, "uint8"});
  ok("normbake planar whole.png -o a.png --amplitude 2; normbake planar 'h_{x}_{y}.png' -o b.png --amplitude 2");
  EXPECT_TRUE(same_pixels("a.png", "b.png", 1.01 / 65535));
}

TEST_F(TileSet, GeoreferencedTilesPlaceThemselves) {
  write_tiles({1, 1}, {61, 41}, 0);
  ok("gdal_translate -q -a_srs EPSG:4326 -a_ullr 10 61 16.1 56.9 whole.png whole.tif\n"
     "cut() { gdal_translate -q -srcwin $2 $3 $4 $5 whole.tif in/$1.tif; }; cut a 30 0 31 41; cut b 0 0 31 21; cut c 0 "
     "19 32 22\n"
     "normbake planar whole.tif -o expected.tif --blur 1; normbake planar 'in/*.tif' --mosaic -o stitched.tif -o "
     "'out/{stem}.tif' --blur 1\n"
     "diff <(gdalinfo -json in/c.tif | jq -c .cornerCoordinates) <(gdalinfo -json out/c.tif | jq -c "
     ".cornerCoordinates)");
  EXPECT_TRUE(same_pixels("stitched.tif", "expected.tif"));
  EXPECT_TRUE(same_pixels(read_image("out/c.tif"), read_image("expected.tif").cut({0, 19, 32, 22})));

  EXPECT_THAT(fails(1,
                    "gdal_translate -q -a_srs EPSG:4269 in/b.tif odd.tif\n"
                    "normbake planar in/a.tif odd.tif --mosaic -o o.png"),
              AllOf(HasSubstr("odd.tif"), HasSubstr("in/a.tif"), HasSubstr("give 'crs'")));
}

TEST_F(TileSet, AMosaicJoinsAcrossTheDateLine) {
  write_tiles({2, 1}, {20, 20}, 0);
  ok("place() { gdal_translate -q -a_srs EPSG:4326 -a_ullr $2 1 $3 0 $1 $4; }; place whole.png 179 181 whole.tif\n"
     "place in/h_x0_y0.png 179 180 b.tif; place in/h_x1_y0.png -180 -179 a.tif\n"
     "normbake planar whole.tif -o expected.png; normbake planar a.tif b.tif --mosaic -o got.png -o 'out/{stem}.tif'; "
     "cmp expected.png got.png");
  EXPECT_EQ(ok("gdalinfo -json out/a.tif | jq '.geoTransform[0] | round'"), "-180\n");
}

TEST_F(TileSet, TilesOfDifferentSizesAreNamed) {
  write_tiles({2, 1}, {20, 20}, 0);
  write_image("in/h_x1_y0.png", noise_image({20, 19}));
  EXPECT_THAT(fails(1, "normbake planar 'in/h_x{x}_y{y}.png' -o o.png"),
              AllOf(HasSubstr("h_x0_y0.png"), HasSubstr("h_x1_y0.png"), HasSubstr("20x19")));
}

TEST_F(TileSet, ABrokenTileFailsOnlyItselfAndItsNeighbours) {
  write_tiles({4, 1}, {20, 20}, 0);
  EXPECT_THAT(fails(1, ": >in/h_x0_y0.png; normbake planar 'in/h_x{x}_y{y}.png' -o 'out/{x}.png'"),
              HasSubstr("h_x0_y0.png: the file is empty"));
  EXPECT_THAT(files_in("out"), testing::ElementsAre("2.png", "3.png"));
}

TEST_F(TileSet, EachZoomLevelAndEachFolderIsASurface) {
  for (const char* name : {"a/3/1/2.png", "a/3/2/2.png", "a/4/1/2.png", "b/3/1/2.png"})
    write_image(name, noise_image({8, 8}));
  ok("normbake planar '*/{z}/{x}/{y}.png' --values stored -o 'out/{dir}_{z}.png'");
  EXPECT_THAT(files_in("out"), testing::ElementsAre("a_3.png", "a_4.png", "b_3.png"));
  EXPECT_EQ(read_image("out/a_3.png").size, (Size{16, 8}));
}

TEST_F(TileSet, TenThousandTilesNeedFewOpenFiles) {
  write_image("tile.png", noise_image({4, 4}));
  const std::string tile = read_text("tile.png");
  for (int i = 0; i < 10'000; ++i) write_text(fmt::format("in/{}_{}.png", i % 100, i / 100), tile);
  ok("ulimit -n 256; normbake planar 'in/{x}_{y}.png' -o stitched.png -o 'out/{x}_{y}.png' --edge wrap --quiet "
     "--threads 8\n"
     "normbake planar tile.png -o expected.png --edge wrap; cmp expected.png out/57_99.png");
  EXPECT_EQ(files_in("out").size(), 10'000);
  EXPECT_TRUE(same_pixels(read_image("stitched.png").cut({200, 40, 4, 4}), read_image("expected.png")));
}

}  // namespace
}  // namespace normbake::test
