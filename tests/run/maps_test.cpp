// Maps other than the normal, through the command and job files.
#include <fmt/core.h>

#include <cmath>

#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

double hills(int x, int y) { return 500 + 40 * std::sin(x / 9.0) * std::cos(y / 7.0) + 0.5 * x; }

class ReliefMaps : public Workspace {
 protected:
  /// dem.tif: floats in UTM with pixels of 10 m.
  static void write_dem(const Field& heights) {
    write_image("plain.tif", image_of(heights, "float"));
    ok(fmt::format("gdal_translate -q -a_srs EPSG:32632 -a_ullr 500000 {} {} 5000000 plain.tif dem.tif",
                   5'000'000 + 10 * heights.size.height, 500'000 + 10 * heights.size.width));
  }

  static void write_dem_with_a_void() {
    write_dem(
        Field::of({90, 70}, [](int x, int y) { return x / 10 == 2 && y / 10 == 3 ? std::nan("") : hills(x, y); }));
  }

  static Image channel_of(const Image& image, int channel) {
    Image one{.size = image.size};
    for (int i = 0; i < image.size.pixels(); ++i) one.samples.push_back(image.samples[i * image.channels + channel]);
    return one;
  }
};

TEST_F(ReliefMaps, AgreeWithGdaldemInUtm) {
  write_dem(Field::of({90, 70}, hills));
  const Rect inside{1, 1, 88, 68};
  for (const auto& [map, tolerance] : {std::pair{"slope", 0.02}, {"aspect", 0.2}, {"hillshade", 1.001 / 255}}) {
    ok(fmt::format("gdaldem {0} -q dem.tif theirs.tif; normbake planar dem.tif --map {0} -o ours.tif", map));
    const Image ours = read_image("ours.tif");
    const Image theirs = read_image("theirs.tif");
    EXPECT_EQ(ours.type, theirs.type) << map;
    EXPECT_TRUE(same_pixels(ours.cut(inside), theirs.cut(inside), tolerance)) << map;
  }
}

TEST_F(ReliefMaps, ASouthUpGridHasTheSameCurvature) {
  write_dem(Field::of({90, 70}, hills));
  write_image("rows.tif", image_of(Field::of({90, 70}, [](int x, int y) { return hills(x, 69 - y); }), "float"));
  ok("gdal_translate -q -a_srs EPSG:32632 -a_ullr 500000 5000000 500900 5000700 rows.tif south.tif\n"
     "normbake planar dem.tif --map curvature -o north_out.tif\n"
     "normbake planar south.tif --map curvature -o south_out.tif");
  const Image north = read_image("north_out.tif");
  const Image south = read_image("south_out.tif");
  EXPECT_GT(north.at(14, 44), 0.05) << "on a summit";
  for (int y = 0; y < 70; ++y) EXPECT_NEAR(south.at(14, 69 - y), north.at(14, y), 1e-6);
}

TEST_F(ReliefMaps, VoidsAreNanAlphaOrLevelGround) {
  write_dem_with_a_void();
  write_text("job.yaml", R"(jobs:
  - kernel: planar
    input: dem.tif
    outputs:
      - {path: slope.tif, map: slope}
      - {path: slope.exr, map: slope}
      - {path: shade.png, map: hillshade}
      - {path: masked.png, map: hillshade, alpha: mask}
      - {path: height.png, map: height, stretch: [-1000, 1000]}
      - {path: list.exr, map: [slope, height]}
)");
  ok("normbake run job.yaml");
  for (const char* path : {"slope.tif", "slope.exr"}) {
    EXPECT_TRUE(std::isnan(read_image(path).at(25, 35))) << path;
    EXPECT_GT(read_image(path).at(30, 35), 1) << path;
  }
  const Image shade = read_image("shade.png");
  EXPECT_EQ(shade.channels, 1);
  EXPECT_EQ(shade.type, "uint8");
  EXPECT_FLOAT_EQ(shade.at(25, 35), 180.0F / 255);
  EXPECT_EQ(read_image("masked.png").at(25, 35, 1), 0);
  EXPECT_EQ(read_image("masked.png").at(30, 35, 1), 1);
  EXPECT_NEAR(read_image("height.png").at(25, 35), 0.5, 1e-5);
  EXPECT_NEAR(read_image("height.png").at(3, 4), 0.5 + hills(3, 4) / 2000, 1e-5);
  const Image list = read_image("list.exr");
  EXPECT_EQ(list.at(25, 35, 0), 0);
  EXPECT_TRUE(std::isnan(list.at(25, 35, 1)));
  EXPECT_FLOAT_EQ(list.at(3, 4, 1), hills(3, 4));
}

TEST_F(ReliefMaps, HeightsAreInMetresAndSurviveTheWebEncodings) {
  write_dem(Field::of({90, 70}, hills));
  ok("gdal_edit.py -units ft dem.tif; normbake planar dem.tif --map height -o metres.tif");
  EXPECT_NEAR(read_image("metres.tif").at(5, 6), 0.3048 * hills(5, 6), 1e-4);
  for (const auto& [encoding, step] : {std::pair{"terrarium", 1.0 / 256}, {"terrain-rgb", 0.1}}) {
    ok(
        fmt::format("normbake planar dem.tif --map height --encoding {0} -o web.png -o web.webp\n"
                    "normbake planar web.png --values {0} --pixel-size 10 --map height -o back.tif",
                    encoding));
    EXPECT_TRUE(same_pixels("back.tif", "metres.tif", step / 2 + 1e-3)) << encoding;
    EXPECT_TRUE(same_pixels("web.png", "web.webp"));
  }
  ok("normbake planar dem.tif --map height --encoding terrarium --resize 50% -o half.png\n"
     "normbake planar half.png --values terrarium --pixel-size 20 --map height -o half.tif");
  const double mean = (hills(4, 6) + hills(5, 6) + hills(4, 7) + hills(5, 7)) / 4;
  EXPECT_NEAR(read_image("half.tif").at(2, 3), 0.3048 * mean, 0.003);
}

TEST_F(ReliefMaps, OurOwnHeightsBakeAsTheirSourceDoes) {
  write_dem(Field::of({90, 70}, hills));
  ok("gdal_edit.py -a_srs EPSG:2263 dem.tif; normbake planar dem.tif -o source.exr");  // in feet
  for (const char* way : {"", "--stretch 100,200", "--encoding terrarium"}) {
    ok(fmt::format(
        "normbake planar dem.tif --map height {} -o heights.tif; normbake planar heights.tif --alpha none -o again.exr",
        way));
    EXPECT_TRUE(same_pixels("again.exr", "source.exr", 2e-3)) << way;
  }
}

TEST_F(ReliefMaps, CompareLeavesOutAnotherProgramsNodata) {
  write_dem(Field::of({90, 70}, hills));
  ok("gdaldem slope -q dem.tif theirs.tif; normbake planar dem.tif --map slope -o ours.tif");
  EXPECT_THAT(shell("normbake compare ours.tif theirs.tif").out, Not(HasSubstr("e+04")));
}

TEST_F(ReliefMaps, AListHoldsEachMapAsItWouldBeAlone) {
  write_image("h.png", noise_image({50, 40}));
  write_text("job.yaml", R"(jobs:
  - kernel: planar
    input: h.png
    amplitude: 3
    convention: directx
    roughness: 0.25
    outputs:
      - {path: list.png, map: [y, occlusion, 1, height]}
      - {path: list.tif, map: [y, occlusion, 1, height]}
      - {path: two.png, map: [curvature, roughness]}
      - {path: normal.png}
      - {path: occlusion.png, map: occlusion}
      - {path: curvature.png, map: curvature}
)");
  ok("normbake run job.yaml");
  const Image list = read_image("list.png");
  EXPECT_TRUE(same_pixels(channel_of(list, 0), channel_of(read_image("normal.png"), 1)));
  EXPECT_TRUE(same_pixels(channel_of(list, 1), read_image("occlusion.png")));
  EXPECT_EQ(list.at(7, 7, 2), 1);
  EXPECT_TRUE(same_pixels(channel_of(list, 3), read_image("h.png")));
  EXPECT_TRUE(same_pixels(list, read_image("list.tif")));
  const Image two = read_image("two.png");
  EXPECT_TRUE(same_pixels(channel_of(two, 0), read_image("curvature.png")));
  EXPECT_NEAR(two.at(7, 7, 1), 0.25, 1e-5);
  EXPECT_EQ(two.at(7, 7, 2), 0);
}

TEST_F(ReliefMaps, AnOutputHasTheSameBytesAloneAndAmongOthers) {
  write_image("h.png", noise_image({2100, 300}));
  const std::vector<std::string> outputs{"{path: a.png}",
                                         "{path: b.tif, map: hillshade, mips: true}",
                                         "{path: c.tif, map: hillshade, light: [90, 10], mips: true}",
                                         "{path: d.png, map: occlusion, occlusion_radius: 3}",
                                         "{path: e.exr, map: bent-normal, occlusion_radius: 70, resize: 333}",
                                         "{path: f.dds, resize: 50%}"};
  const std::string head = "jobs:\n  - kernel: planar\n    input: h.png\n    outputs:\n";
  std::string job = head;
  for (const std::string& output : outputs) job += "      - " + output + "\n";
  write_text("all.yaml", job);
  ok("normbake run all.yaml; mkdir all; mv [a-f].* all");
  for (const std::string& output : outputs) {
    write_text("one.yaml", fmt::format("{}      - {}\n", head, output));
    ok("normbake run one.yaml --threads 1");
  }
  ok("for file in [a-f].*; do cmp $file all/$file; done");
  EXPECT_FALSE(same_pixels(read_image("b.tif", 2), read_image("c.tif", 2), 0.01));
}

TEST_F(ReliefMaps, TilesHaveNoSeams) {
  const Image whole = noise_image({96, 64});
  write_image("whole.png", whole);
  for (int i = 0; i < 6; ++i)
    write_image(fmt::format("in/{}_{}.png", i % 3, i / 3), whole.cut({i % 3 * 32, i / 3 * 32, 32, 32}));
  const std::string options = " --amplitude 5 --edge wrap --map curvature,occlusion,slope --occlusion-radius 40";
  ok("normbake planar whole.png -o all.png" + options);
  ok("normbake planar 'in/{x}_{y}.png' -o 'out/{x}_{y}.png'" + options);
  for (int i = 0; i < 6; ++i) {
    const Image tile = read_image(fmt::format("out/{}_{}.png", i % 3, i / 3));
    EXPECT_TRUE(same_pixels(tile, read_image("all.png").cut({i % 3 * 32, i / 3 * 32, 32, 32}))) << i;
  }
}

TEST_F(ReliefMaps, OnlyWhatAChangeTouchesIsRebuilt) {
  for (int x = 0; x < 5; ++x) write_image(fmt::format("in/{}_0.png", x), noise_image({32, 32}, x));
  const std::string job = R"(jobs:
  - kernel: planar
    input: 'in/{x}_{y}.png'
    outputs:
      - 'out/n{x}_{y}.png'
)";
  const std::string rebuilt =
      "touch before; normbake run job.yaml --quiet; find out -type f -newer before | sort | xargs";
  write_text("job.yaml", job);
  ok("normbake run job.yaml");
  write_text("job.yaml",
             "defaults: {occlusion_radius: 40}\n" + job + "      - {path: 'out/o{x}_{y}.png', map: occlusion}\n");
  EXPECT_EQ(ok(rebuilt), "out/o0_0.png out/o1_0.png out/o2_0.png out/o3_0.png out/o4_0.png\n");
  write_image("in/0_0.png", noise_image({32, 32}, 9));
  EXPECT_EQ(ok(rebuilt), "out/n0_0.png out/n1_0.png out/o0_0.png out/o1_0.png out/o2_0.png\n");
}

TEST_F(ReliefMaps, RoughnessComesFromAnImageThatTheBuildTracks) {
  write_image("rock.png", noise_image({40, 30}));
  write_image("rough/rock.png", noise_image({40, 30}, 2));
  write_text("job.yaml",
             "jobs: [{kernel: planar, input: '*.png', roughness: 'Rough/{stem}.PNG', map: roughness, outputs: "
             "'out/{stem}.png'}]");
  ok("normbake run job.yaml");
  EXPECT_TRUE(same_pixels("out/rock.png", "rough/rock.png"));
  write_image("rough/rock.png", noise_image({40, 30}, 3));
  ok("normbake run job.yaml");
  EXPECT_TRUE(same_pixels("out/rock.png", "rough/rock.png"));

  write_image("rough/rock.png", noise_image({20, 30}));
  EXPECT_THAT(fails(1, "normbake run job.yaml"),
              AllOf(HasSubstr("rough/rock.png"), HasSubstr("20x30"), HasSubstr("40x30")));
  EXPECT_THAT(fails(2, "normbake planar rock.png --map roughness --roughness rough/rock.png -o rough/rock.png"),
              HasSubstr("also an input"));
}

TEST_F(ReliefMaps, RoughnessTilesFollowTheInputsTiles) {
  for (int x = 0; x < 2; ++x) {
    write_image(fmt::format("h{}_0.png", x), noise_image({20, 20}, x));
    write_image(fmt::format("r{}_0.png", x), noise_image({20, 20}, 5 + x));
  }
  ok("normbake planar 'h{x}_{y}.png' --map roughness --roughness 'r{x}_{y}.png' -o 'o{x}_{y}.png' -o whole.png");
  EXPECT_TRUE(same_pixels("o1_0.png", "r1_0.png"));
  EXPECT_TRUE(same_pixels(read_image("whole.png").cut({20, 0, 20, 20}), read_image("r1_0.png")));
}

TEST_F(ReliefMaps, ResizeFollowsTheMipsAndKeepsTheGround) {
  write_dem(Field::of({91, 70}, hills));
  ok("normbake planar dem.tif --mips -o mips.exr; normbake planar dem.tif --resize 50% -o half.exr");
  EXPECT_TRUE(same_pixels(read_image("half.exr"), read_image("mips.exr", 1)));
  for (const auto& [resize, size] :
       {std::pair{"64", Size{64, 49}}, {"500", {91, 70}}, {"30x100", {30, 70}}, {"1%", {1, 1}}}) {
    ok(fmt::format("normbake planar dem.tif --resize {} -o small.tif", resize));
    EXPECT_EQ(read_image("small.tif").size, size) << resize;
    EXPECT_THAT(ok("gdalinfo small.tif"), HasSubstr("Lower Right (  500910.000, 5000000.000)")) << resize;
  }
}

TEST_F(ReliefMaps, APlanetsMapsAreInTheLocalFrameInEitherSpace) {
  write_image("planet.png", noise_image({64, 32}));
  for (const char* space : {"object", "tangent"})
    ok(fmt::format("normbake spherical planet.png --space {0} --map slope,aspect,hillshade,curvature -o {0}.png",
                   space));
  EXPECT_TRUE(same_pixels("object.png", "tangent.png"));
  ok("normbake spherical planet.png --amplitude 0 --map slope -o smooth.tif");
  EXPECT_THAT(read_image("smooth.tif").samples, testing::Each(0));
}

TEST_F(ReliefMaps, WhatCannotBeStoredIsRefusedBeforeAnyWork) {
  write_dem(Field::of({20, 20}, hills));
  write_image("h.png", noise_image({20, 20}));
  const std::vector<std::pair<std::string, std::string>> cases{
      {"spherical h.png --map occlusion -o o.png", "'spherical' gives no occlusion; that takes 'planar'"},
      {"sphere --size 8 --map x,height -o o.png", "gives no height"},
      {"planar h.png --map normal,slope -o o.png", "list of two to four"},
      {"planar h.png --map ocllusion -o o.png", "did you mean 'occlusion'"},
      {"planar h.png --map x,y,z,height -o o.jpg", "no fourth channel"},
      {"planar h.png --map x,y,z,height --alpha mask -o o.png", "no room for alpha"},
      {"planar h.png --map height --encoding terrarium -o o.jpg", "lossy"},
      {"planar h.png --map height --encoding terrarium -o o.exr", "three bytes"},
      {"planar h.png --encoding terrarium -o o.png", "map: height"},
      {"planar h.png --light 10,20 -o o.png", "map: hillshade"},
      {"planar h.png --map slope --stretch 0,45 -o o.exr", "--stretch does nothing"},
      {"planar h.png --map slope --stretch 3,3 -o o.png", "two different numbers"},
      {"planar h.png --map roughness --roughness 50 -o o.png", "from 0 to 1"},
      {"planar h.png --resize 200% -o o.png", "up to 100%"}};
  for (const auto& [command, message] : cases) EXPECT_THAT(fails(2, "normbake " + command), HasSubstr(message));
  EXPECT_THAT(fails(1, "normbake planar dem.tif --map height -o o.png"), HasSubstr("stretch: LOW,HIGH"));
  EXPECT_THAT(fails(1, "normbake planar h.png --map height --encoding terrarium -o o.png"), HasSubstr("no elevation"));
  ok("! ls o.*");
}

}  // namespace
}  // namespace normbake::test
