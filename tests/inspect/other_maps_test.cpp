#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using nlohmann::json;

class OtherMaps : public Workspace {
 protected:
  /// Heights on pixels of size 1, as `name`.exr.
  static void write_ground(const std::string& name, const std::function<double(int, int)>& height) {
    write_image(name + ".exr", image_of(Field::of({64, 64}, height), "float"));
  }

  static void bake(const std::string& ground, const std::string& output_and_flags) {
    ok(fmt::format("normbake planar {}.exr --pixel-size 1 -o {}", ground, output_and_flags));
  }

  static json differences(const std::string& files) {
    return json::parse(ok("normbake compare --json " + files))["files"][0]["differences"];
  }
};

std::string first_word(const std::string& text) { return text.substr(0, text.find(' ')); }

double east_ramp(int x, int /*y*/) { return 100 + 0.5 * x; }

TEST_F(OtherMaps, EveryWayToStoreHeightsIsReadBackInMetres) {
  write_ground("ramp", east_ramp);
  bake("ramp", "exact.tif --map height");
  for (const auto& [output, tolerance] :
       {std::pair{"a.png --encoding terrarium", 0.002}, std::pair{"b.webp --encoding terrain-rgb", 0.051},
        std::pair{"c.png --stretch 90,140", 0.001}, std::pair{"d.tga --stretch 140,90", 0.1},
        std::pair{"e.dds --stretch 90,140", 0.3}}) {
    bake("ramp", std::string(output) + " --map height");
    const std::string name = first_word(output);
    EXPECT_LE(differences("exact.tif " + name)[0]["largest"], tolerance) << name;
  }
  EXPECT_THAT(ok("normbake check a.png"), AllOf(HasSubstr("holds:  height\n"), HasSubstr("100 to 131.5 m\n")));
  EXPECT_THAT(ok("normbake preview a.png -o lit.png"), HasSubstr("dark is 100 m, light is 131.5 m"));
}

TEST_F(OtherMaps, SlopesDifferInDegreesAndAspectsRoundTheCircle) {
  const double one_degree = std::tan(std::numbers::pi / 180);
  write_ground("a", [&](int x, int y) { return y + one_degree * x; });
  write_ground("b", [&](int x, int y) { return y - one_degree * x; });
  bake("a", "a.tif --map aspect");
  bake("b", "b.png --map aspect");
  EXPECT_NEAR(differences("a.tif b.png")[0]["largest"], 2, 0.01);

  write_ground("ramp", east_ramp);
  bake("a", "steep.png --map slope");
  bake("ramp", "gentle.tif --map slope");
  EXPECT_THAT(ok("normbake compare steep.png gentle.tif --max-angle 18.5"),
              HasSubstr("mean:            18.44 degrees"));
  EXPECT_THAT(fails(1, "normbake compare steep.png gentle.tif --max-mean 18"), HasSubstr("on average"));
  EXPECT_THAT(fails(1, "normbake compare steep.png a.tif"), HasSubstr("holds aspect, but steep.png holds slope"));
}

TEST_F(OtherMaps, ALimitInDegreesLetsNoOtherValuePass) {
  write_ground("ramp", east_ramp);
  bake("ramp", "a.png --map x,y,roughness,1 --roughness 0.2");
  bake("ramp", "b.png --map x,y,roughness,1 --roughness 0.4");
  EXPECT_THAT(ok("normbake compare a.png b.png"), AllOf(testing::ContainsRegex("normal, mean: +0 degrees"),
                                                        testing::ContainsRegex("roughness, mean: +0.2\n")));
  EXPECT_THAT(fails(1, "normbake compare a.png b.png --max-angle 5 --max-mean 5"), HasSubstr("in roughness by 0.2"));
  ok("normbake compare a.png b.png --max-difference 0.21");

  bake("ramp", "a.png --map roughness --roughness 0.2");
  bake("ramp", "b.png --map roughness --roughness 0.4");
  ok("normbake compare a.png b.png --max-mean 0.21; normbake compare a.png b.png --max-difference 0.6 -o d.png");
  EXPECT_NEAR(read_image("d.png").at(9, 9, 0), 1, 0.01);
  EXPECT_NEAR(read_image("d.png").at(9, 9, 1), 0, 0.01);
}

TEST_F(OtherMaps, ACopyWithoutTheRecordIsReadLikeTheOriginal) {
  write_ground("ramp", east_ramp);
  bake("ramp", "ours.png --map slope");
  const Image ours = read_image("ours.png");
  write_image("stripped.png", {ours.size, ours.channels, ours.samples});
  ok("normbake compare stripped.png ours.png --max-angle 0");
  EXPECT_EQ(differences("stripped.png ours.png")[0]["unit"], "degrees");
}

TEST_F(OtherMaps, AValueIsGreyOverThePrintedRangeAndVoidsAreBlue) {
  write_ground("bowl", [](int x, int y) { return y < 8 ? std::nan("") : x * x / 128.0; });
  for (const std::string output : {"slope.tif", "slope.png --alpha mask"}) {
    bake("bowl", output + " --map slope");
    EXPECT_THAT(ok("normbake preview " + first_word(output) + " -o lit.png --stretch 0,50"),
                HasSubstr("slope: black is 0 degrees, white is 50 degrees"));
    const Image lit = read_image("lit.png");
    EXPECT_NEAR(lit.at(32, 30), 26.565 / 50, 0.005);
    EXPECT_GT(lit.at(32, 3, 2), lit.at(32, 3, 0) + 0.04);
  }
  EXPECT_THAT(ok("normbake preview slope.tif -o lit.png"), HasSubstr("black is 0 degrees, white is 44."));
  EXPECT_THAT(ok("normbake check slope.png"), HasSubstr("12.5% of the pixels are void"));
}

TEST_F(OtherMaps, CurvatureDivergesAndAspectHasHues) {
  write_ground("waves", [](int x, int) { return 4 * std::cos((x - 16) * std::numbers::pi / 32); });
  bake("waves", "curvature.png --map curvature");
  ok("normbake preview curvature.png -o lit.png");
  const Image curvature = read_image("lit.png");
  EXPECT_GT(curvature.at(16, 9, 0), curvature.at(16, 9, 2) + 0.5);
  EXPECT_GT(curvature.at(48, 9, 2), curvature.at(48, 9, 0) + 0.5);
  EXPECT_GT(curvature.at(32, 9, 1), 0.9);

  // Just east and just west of north by turns, whose plain mean would be south.
  write_ground("north", [](int x, int y) { return y + 0.1 * std::sin(x * std::numbers::pi / 2); });
  bake("north", "aspect.tif --map aspect");
  ok("normbake preview aspect.tif -o lit.png --size 16");
  EXPECT_GT(read_image("lit.png").at(8, 8, 0), 0.9);
  EXPECT_LT(read_image("lit.png").at(8, 8, 2), 0.2);
}

TEST_F(OtherMaps, AListShowsItsChannelsSideBySide) {
  write_ground("ramp", east_ramp);
  for (const std::string name : {"list.png", "list.exr", "list.tif"}) {
    bake("ramp", name + " --map 1,roughness,0,0.6 --roughness 0.2");
    ok("normbake preview " + name + " -o lit.png --size 64");
    const Image lit = read_image("lit.png");
    ASSERT_EQ(lit.size, (Size{64, 64}));
    EXPECT_EQ(lit.at(16, 16), 1);
    EXPECT_NEAR(lit.at(48, 16), 0.2, 0.005);
    EXPECT_EQ(lit.at(16, 48), 0);
    EXPECT_NEAR(lit.at(48, 48), 0.6, 0.005);
  }
}

TEST_F(OtherMaps, AForeignGreyImageIsShownAsGreyWhateverItsChannels) {
  const Image grey = image_of(Field::of({64, 8}, [](int x, int) { return (64 + 2 * x) / 255.0; }), "uint8");
  Image repeated{grey.size, 3, {}, "uint8"};
  for (const float sample : grey.samples) repeated.samples.insert(repeated.samples.end(), 3, sample);
  write_image("grey.png", grey);
  write_image("rgb.png", repeated);
  ok("normbake preview grey.png rgb.png -o '{stem}_lit.png'");
  EXPECT_NEAR(read_image("grey_lit.png").at(21, 4), 1.0 / 3, 0.005);
  EXPECT_TRUE(same_pixels("grey_lit.png", "rgb_lit.png"));
}

}  // namespace
}  // namespace normbake::test
