// Normal maps as input, and `tilt`.
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

double mean_tilt(const Image& map) {
  double sum = 0;
  for (int y = 0; y < map.size.height; ++y) {
    for (int x = 0; x < map.size.width; ++x) sum += degrees_between(normal_at(map, x, y), {0, 0, 1});
  }
  return sum / static_cast<double>(map.size.pixels());
}

class Convert : public Workspace {
 protected:
  /// h.png, its normals as gl.png and dx.png, and the same without their records as foreign_gl.png and foreign_dx.png.
  void SetUp() override {
    Workspace::SetUp();
    write_image("h.png", noise_image({70, 50}));
    ok(bake("-o gl.png") + bake("-o dx.png --convention directx"));
    for (const std::string name : {"gl.png", "dx.png"}) save_as_foreign(read_image(name), "foreign_" + name);
  }

  static std::string bake(const std::string& options) {
    return "normbake planar h.png --blur 1 --amplitude 6 --edge wrap " + options + "\n";
  }

  static void save_as_foreign(const Image& image, const std::string& path, const std::string& type = "uint16") {
    write_image(path, {.size = image.size, .channels = image.channels, .samples = image.samples, .type = type});
  }

  static constexpr double kTwoCodes = 2.0 / 65535;
};

TEST_F(Convert, FindsTheConventionAndKeepsItUnlessOneIsGiven) {
  for (const char* input : {"dx.png", "foreign_dx.png"}) {
    EXPECT_THAT(ok(fmt::format("normbake convert {} -o kept.png 2>&1", input)), HasSubstr("from directx by its"));
    EXPECT_TRUE(same_pixels("kept.png", "dx.png", kTwoCodes)) << input;
    EXPECT_THAT(read_text("kept.png"), HasSubstr("convention=directx"));
    ok(fmt::format("normbake convert {} -o flipped.png --convention blender", input));
    EXPECT_TRUE(same_pixels("flipped.png", "gl.png", kTwoCodes)) << input;
  }
  ok("normbake convert foreign_gl.png -o o.png --convention opengl --input-convention unreal");
  EXPECT_TRUE(same_pixels("o.png", "dx.png", kTwoCodes)) << "the user's word counts";
}

TEST_F(Convert, AsksForTheConventionOnlyWhereTheResultDependsOnIt) {
  write_image("ridges.png",
              image_of(Field::of({40, 40}, [](int, int y) { return 0.5 + 0.5 * std::sin(y); }), "uint16"));
  ok("normbake planar ridges.png -o own.png --amplitude 1");
  save_as_foreign(read_image("own.png"), "either.png");
  ok("normbake convert either.png -o same.png; normbake convert either.png --map slope -o slope.png");
  EXPECT_TRUE(same_pixels("same.png", "either.png", kTwoCodes));
  for (const char* asks :
       {"either.png --convention directx", "either.png --map hillshade", "same.png --convention opengl"})
    EXPECT_THAT(fails(1, fmt::format("normbake convert {} -o o.png", asks)), HasSubstr("input_convention"));
}

TEST_F(Convert, FlatStaysExactlyFlat) {
  for (const char* flat : {"128,128,255", "127,127,255"}) {
    ok(fmt::format("convert -size 8x8 'xc:rgb({})' PNG24:flat.png", flat));
    ok("normbake convert flat.png -o o.png --convention directx --strength 9");
    EXPECT_EQ(read_image("o.png").at(3, 3, 0), 32768.0F / 65535);
    EXPECT_EQ(read_image("o.png").at(3, 3, 1), 32768.0F / 65535);
  }
}

TEST_F(Convert, StrengthMultipliesTheSlopes) {
  ok("normbake convert foreign_gl.png -o o.png --strength -2.5; normbake planar h.png --blur 1 --amplitude -15 --edge "
     "wrap -o steep.png");
  EXPECT_TRUE(same_pixels("o.png", "steep.png", 3 * kTwoCodes));
}

TEST_F(Convert, ReadsEveryWayOfStoringVectors) {
  for (const char* way :
       {"--encoding xy -o in.png", "--encoding octahedral --convention directx -o in.tif",
        "--encoding hemi-octahedral -o in.png", "--range signed --depth float --up y --swizzle y,-x,z -o in.exr"}) {
    ok("rm -f in.*\n" + bake(way) + "normbake convert in.* -o o.png --convention opengl --up z --swizzle x,y,z");
    EXPECT_TRUE(same_pixels("o.png", "gl.png", 4 * kTwoCodes)) << way;
  }
  ok("normbake convert in.exr --range signed --depth float -o kept.exr");
  EXPECT_TRUE(same_pixels("kept.exr", "in.exr", 1e-6)) << "axes are kept too";
  EXPECT_THAT(fails(1, "normbake convert in.exr -o o.dds"), HasSubstr("octahedral"));

  ok(bake("--encoding xy -o xy.png"));
  save_as_foreign(read_image("xy.png"), "no_blue.png");
  ok(bake("--range signed --depth float -o signed.exr"));
  save_as_foreign(read_image("signed.exr"), "floats.exr", "float");
  Image shortened = read_image("gl.png");
  for (float& sample : shortened.samples) sample = 0.5F + 0.7F * (sample - 0.5F);
  save_as_foreign(shortened, "short.png");
  for (const char* input : {"no_blue.png", "floats.exr", "short.png"}) {
    ok(fmt::format("normbake convert {} -o o.png --convention opengl", input));
    EXPECT_TRUE(same_pixels("o.png", "gl.png", 4 * kTwoCodes)) << input;
  }
}

TEST_F(Convert, GivesTheMapsAndMipsOfABake) {
  for (const char* options : {"--map slope,hillshade,curvature", "--map x,y,roughness --resize 20", "--resize 50%"}) {
    ok(bake(fmt::format("{} -o baked.png", options)) +
       fmt::format("normbake convert foreign_gl.png --edge wrap {} -o o.png", options));
    EXPECT_TRUE(same_pixels("o.png", "baked.png", 2 * kTwoCodes)) << options;
  }
  EXPECT_THAT(fails(2, "normbake convert gl.png --map occlusion -o o.png"), HasSubstr("'convert' gives no occlusion"));
}

TEST_F(Convert, ASpriteKeepsItsAlphaAndItsBackdropStaysOutOfTheMips) {
  const Image normals = read_image("gl.png");
  Image sprite{.size = normals.size, .channels = 4};
  for (int y = 0; y < 50; ++y) {
    for (int x = 0; x < 70; ++x) {
      for (int k = 0; k < 3; ++k) sprite.samples.push_back(x < 21 ? 0 : normals.at(x, y, k));
      sprite.samples.push_back(x < 21 ? 0 : 0.6F);
    }
  }
  write_image("sprite.png", sprite);
  ok("normbake convert sprite.png --alpha source --resize 50% -o o.png");
  const Image half = read_image("o.png");
  EXPECT_NEAR(half.at(10, 4, 3), 0.3, 1e-4);
  EXPECT_NEAR(half.at(11, 4, 3), 0.6, 1e-4);
  const Vector upper = normal_at(normals, 21, 8);
  const Vector lower = normal_at(normals, 21, 9);
  EXPECT_LT(degrees_between(normal_at(half, 10, 4), {upper[0] + lower[0], upper[1] + lower[1], upper[2] + lower[2]}),
            0.01);

  ok("normbake planar sprite.png --channel r --alpha source -o planar.png; normbake planar h.png --alpha source -o "
     "opaque.png");
  EXPECT_NEAR(read_image("planar.png").at(30, 4, 3), 0.6, 1e-4);
  EXPECT_EQ(read_image("opaque.png").at(30, 4, 3), 1);
}

TEST_F(Convert, WildcardsPassOverOnlyThisRunsOutputs) {
  ok("mkdir maps; mv gl.png foreign_dx.png maps");
  for (int run = 0; run < 2; ++run) ok("normbake convert 'maps/*.png' -o 'maps/{stem}_half.png' --resize 50%");
  EXPECT_EQ(ok("ls maps | xargs"), "foreign_dx.png foreign_dx_half.png gl.png gl_half.png\n");
  EXPECT_THAT(fails(2, "normbake convert 'maps/*.png' -o 'maps/{stem}.png'"), HasSubstr("also an input"));
}

TEST_F(Convert, PassesOverWhatAnotherJobBakesEvenWithoutTheState) {
  ok("mkdir art; mv h.png art/a_h.png; mv foreign_gl.png art/b_n.png");
  write_text("job.yaml", R"(jobs:
  - {kernel: convert, input: 'art/{m}_n.png', outputs: 'art/{m}_n.tga'}
  - {kernel: planar, input: 'art/{m}_h.png', outputs: 'art/{m}_n.png'}
)");
  for (const char* before : {"true", "touch art/a_n.png", "rm -r .job.yaml.normbake"}) {
    ok(fmt::format("{}; normbake run job.yaml", before));
    EXPECT_EQ(ok("ls art | xargs"), "a_h.png a_n.png b_n.png b_n.tga\n") << before;
  }
}

TEST_F(Convert, TurningTheRowsOverTurnsTheSlopesToo) {
  ok(bake("--flip-y --convention directx -o turned.png"));
  for (const char* input : {"dx.png", "foreign_dx.png", "foreign_dx.png --input-convention directx"}) {
    ok(fmt::format("normbake convert {} --flip-y -o o.png", input));
    EXPECT_TRUE(same_pixels("o.png", "turned.png", kTwoCodes)) << input;
    EXPECT_THAT(read_text("o.png"), HasSubstr("convention=directx"));
  }
}

TEST_F(Convert, RefusesWhatWouldComeOutWrong) {
  EXPECT_THAT(fails(1, "normbake convert h.png -o o.png"), HasSubstr("normbake planar"));
  ok("convert h.png PNG48:grey.png");
  EXPECT_THAT(fails(1, "normbake convert grey.png -o o.png"), HasSubstr("normbake planar"));
  EXPECT_THAT(fails(1, "normbake planar foreign_gl.png -o o.png"), HasSubstr("'convert'"));

  ok("normbake spherical h.png -o planet.png");
  save_as_foreign(read_image("planet.png"), "foreign_planet.png");
  for (const std::string input : {"planet.png", "foreign_planet.png"}) {
    ok("normbake convert " + input + " -o copy.png");
    EXPECT_TRUE(same_pixels("copy.png", "planet.png", kTwoCodes));
    EXPECT_THAT(fails(1, "normbake convert " + input + " -o o.dds"), HasSubstr("object space"));
    EXPECT_THAT(fails(1, "normbake convert " + input + " --strength 2 -o o.png"), HasSubstr("object space"));
  }
}

using Tilt = Convert;

TEST_F(Tilt, IsTheMeanTiltOfTheResult) {
  for (const double tilt : {0.5, 12.0, 60.0}) {
    for (const char* command : {"planar h.png", "planar h.png --blur 3 --pixel-size 2,5",
                                "spherical h.png --space tangent", "convert gl.png"}) {
      ok(fmt::format("normbake {} --tilt {} -o o.png", command, tilt));
      EXPECT_NEAR(mean_tilt(read_image("o.png")), tilt, 0.02 * tilt) << command;
    }
  }
}

TEST_F(Tilt, TheLineGivesAnAmplitudeThatMakesTheSameFile) {
  ok(R"(amplitude=$(normbake planar h.png --tilt -20 -o by_tilt.png 2>&1 | grep -o 'amplitude [-0-9.]*%')
        normbake planar h.png --$amplitude -o by_amplitude.png
        cmp by_tilt.png by_amplitude.png
        [[ $amplitude == *' -'* ]])");
}

TEST_F(Tilt, AndAmplitudeAreOneSettingOfWhichTheNearestWins) {
  write_text("job.yaml", R"(defaults: {tilt: 10, input: h.png, kernel: planar, blur: 1, edge: wrap}
jobs:
  - {outputs: a.png}
  - {outputs: b.png, amplitude: 6}
)");
  ok("normbake run job.yaml; cmp b.png gl.png");
  EXPECT_NEAR(mean_tilt(read_image("a.png")), 10, 0.2);
  EXPECT_THAT(fails(2, "normbake planar h.png --tilt 5 --amplitude 2 -o o.png"), HasSubstr("give only one"));
}

TEST_F(Tilt, IsSolvedOnceForAllTilesAndAgainWhenOneChanges) {
  const auto write_tile = [](int x, double relief) {
    const Field noise = Field::noise({32, 32}, x);
    write_image(fmt::format("in/{}_0.png", x),
                image_of(Field::of(noise.size, [&](int i, int j) { return relief * noise.values[noise.index(i, j)]; }),
                         "uint16"));
  };
  for (int x = 0; x < 4; ++x) write_tile(x, 0.1 * (x + 1));
  write_text("job.yaml",
             "jobs: [{kernel: planar, input: 'in/{x}_{y}.png', tilt: 15, outputs: [whole.png, 'out/{x}_{y}.png']}]");
  for (int run = 0; run < 2; ++run) {
    ok("normbake run job.yaml");
    EXPECT_NEAR(mean_tilt(read_image("whole.png")), 15, 0.3);
    EXPECT_TRUE(same_pixels(read_image("out/0_0.png"), read_image("whole.png").cut({0, 0, 32, 32})));
    write_tile(3, 1);
  }
}

TEST_F(Tilt, SaysSoWhereTooMuchIsLevel) {
  write_image("step.png", image_of(Field::of({100, 20}, [](int x, int) { return x < 50 ? 0 : 1; }), "uint16"));
  EXPECT_THAT(fails(1, "normbake planar step.png --tilt 10 -o o.png"),
              AllOf(HasSubstr("step.png"), HasSubstr("98% of it is level")));
  write_image("level.png", image_of(Field::of({20, 20}, [](int, int) { return 0.5; }), "uint16"));
  ok("normbake planar level.png --tilt 10 -o o.png");
  EXPECT_LT(mean_tilt(read_image("o.png")), 0.01);
}

}  // namespace
}  // namespace normbake::test
