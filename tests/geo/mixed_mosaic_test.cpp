// Sources on different grids as one surface.
#include "tests/support/globe.h"

namespace normbake::test {
namespace {

class MixedMosaic : public Globe {
 protected:
  static auto level(double height) {
    return [=](double, int, int) { return height; };
  }
};

const MapGrid kCoarse{zone(9), 0, 5'000'000, 30, {80, 70}};
const MapGrid kFine{zone(9), 610, 4'999'380, 10, {110, 90}};

TEST_F(MixedMosaic, TilesWhosePixelsWidenAtFiftyNorthJoinWithoutASeam) {
  constexpr double kSecond = 1.0 / 3600;
  wavelength_ = 5000;
  const MapGrid south{degrees(), 10, 50, kSecond, {150, 60}};
  write_hills("south", south);
  write_hills("north", {degrees(), 10, 50 + 60 * kSecond, 1.5 * kSecond, {100, 60}, kSecond});
  const std::string both = "south.asc north.asc --mosaic";
  EXPECT_LT(error_on({degrees(), 10, 50 + 60 * kSecond, kSecond, {150, 120}}, both, 1), 0.1);
  EXPECT_TRUE(same_pixels(heights_of(both).cut({0, 60, 150, 60}), heights_of("south.asc")));
  for (const double pixel : {5.0, 22.0, 45.0})
    EXPECT_LT(error_onto({zone(9), 72'000, 5'560'280 + 20 * pixel, pixel, {40, 40}}, both), 0.1) << pixel;
}

TEST_F(MixedMosaic, TwoZonesJoin) {
  // They overlap by a few hundred metres at 12 east, 45 north.
  write_hills("a", {zone(9), 234'000, 5'010'000, 20, {110, 180}});
  write_hills("b", {zone(15), -236'200, 5'010'000, 20, {110, 180}});
  EXPECT_LT(error_onto({zone(9), 234'500, 5'009'400, 20, {150, 110}}, "a.asc b.asc --mosaic"), 0.1);
  EXPECT_LT(error_onto({degrees(), 11.985, 45.01, 0.0002, {150, 90}}, "a.asc b.asc --mosaic"), 0.1);
}

TEST_F(MixedMosaic, AFineSurveyLiesInACoarseOne) {
  write_hills("fine", kFine);
  write_hills("coarse", kCoarse);
  EXPECT_LT(error_on({zone(9), 0, 5'000'000, 10, {240, 210}}, "fine.asc coarse.asc --mosaic", 3), 0.1);
}

TEST_F(MixedMosaic, TheFinestWinsAndFadesWithoutACliff) {
  write_hills("fine", kFine, level(101));
  write_hills("coarse", kCoarse, level(100));
  for (const int feather : {16, 5}) {
    const Image heights = heights_of(fmt::format("fine.asc coarse.asc --mosaic --feather {}", feather));
    double steepest = 0;
    for (int y = 1; y < heights.size.height; ++y) {
      for (int x = 1; x < heights.size.width; ++x) {
        steepest = std::max<double>({steepest, std::abs(heights.at(x, y) - heights.at(x - 1, y)),
                                     std::abs(heights.at(x, y) - heights.at(x, y - 1))});
      }
    }
    EXPECT_LE(steepest, 1.5 / feather);
    EXPECT_EQ(heights.at(60, 100), 100);
    EXPECT_LT(heights.at(60 + feather, 100), 101);
    EXPECT_EQ(heights.at(61 + feather, 100), 101);
  }
}

TEST_F(MixedMosaic, AmongEqualsTheLastWins) {
  write_hills("a", {zone(9), 0, 0, 10, {60, 60}}, level(1));
  write_hills("b", {zone(9), 3, 0, 10, {60, 60}}, level(2));
  EXPECT_EQ(heights_of("a.asc b.asc --mosaic").at(30, 30), 2);
  EXPECT_EQ(heights_of("b.asc a.asc --mosaic").at(30, 30), 1);
}

TEST_F(MixedMosaic, FormatsAndUnitsMayDiffer) {
  write_hills("fine", kFine, [](double height, int, int) { return height / 0.3048; });
  write_hills("coarse", kCoarse);
  ok(fmt::format(
      "gdal_translate -q -oo DATATYPE=Float64 -a_srs '{}' fine.asc feet.tif; gdal_edit.py -units ft feet.tif",
      zone(9).crs));
  EXPECT_LT(error_on({zone(9), 0, 5'000'000, 10, {240, 210}}, "feet.tif coarse.asc --mosaic", 3), 0.1);
}

TEST_F(MixedMosaic, TilesAreThePixelsOfTheWhole) {
  const auto rough = [](double height, int x, int y) {
    return (x * x + 3 * y * y) % 97 == 0 ? -9999 : height + x * y % 7;
  };
  write_hills("fine", kFine, rough);
  write_hills("coarse", kCoarse, rough);
  for (const int pixel : {14, 33}) {
    ok(
        fmt::format("rm -rf cut; bake() {{ normbake planar fine.asc coarse.asc --mosaic --crs '{}' --resolution {} "
                    "--depth float --alpha mask \"$@\"; }}\n"
                    "bake -o all.exr --threads 1; bake -o 'cut/{{x}}_{{y}}.exr' --tile-size 37",
                    mercator().crs, pixel));
    const Image all = read_image("all.exr");
    for (int y = 0; y * 37 < all.size.height; ++y) {
      for (int x = 0; x * 37 < all.size.width; ++x) {
        const Rect area = Rect{x * 37, y * 37, 37, 37}.clipped(Rect::of(all.size));
        ASSERT_TRUE(same_pixels(read_image(fmt::format("cut/{}_{}.exr", x, y)), all.cut(area))) << x << ", " << y;
      }
    }
  }
}

TEST_F(MixedMosaic, AChangedSourceRebuildsOnlyTheTilesThatItTouches) {
  const MapGrid patch{zone(9), 903, 4'999'100, 5, {20, 20}};  // in the middle of tile 1, 1
  write_hills("patch", patch);
  write_hills("coarse", kCoarse);
  write_text("job.yaml",
             "jobs:\n- {kernel: planar, input: [patch.asc, coarse.asc], mosaic: true, resolution: 10,\n"
             "   bounds: [0, 4997900, 2400, 5000000], tile_size: 64, outputs: 'out/{x}_{y}.png'}\n");
  EXPECT_THAT(ok("normbake run job.yaml"), HasSubstr("16 built"));
  write_hills("patch", patch, level(7));
  EXPECT_THAT(ok("normbake run job.yaml"), AllOf(HasSubstr("1_1.png"), HasSubstr("1 built, 15 up to date")));
}

TEST_F(MixedMosaic, EachInputInsideTheBoundsGetsItsTile) {
  write_hills("a", {zone(9), 0, 0, 10, {60, 60}});
  write_hills("b", {zone(9), 600, 0, 20, {30, 30}});
  write_hills("c", {zone(9), 5000, 0, 20, {30, 30}});
  ok("normbake planar '?.asc' --mosaic --bounds=0,-600,1000,0 -o 'out/{stem}.png'");
  EXPECT_THAT(files_in("out"), testing::ElementsAre("a.png", "b.png"));
  EXPECT_EQ(read_image("out/b.png").size, (Size{40, 60}));
}

}  // namespace
}  // namespace normbake::test
