// Unusual but honest surfaces bake by default exactly as they do with every question answered by an option.
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "normbake/run.h"
#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}

  int whole(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }
  double real(double least, double most) { return std::uniform_real_distribution(least, most)(random_); }

 private:
  std::mt19937 random_;
};

Field noise(Size size, Dice& dice) {
  const double range = std::pow(10, dice.real(1, 3.9));
  return Field::of(size, [&](int, int) { return dice.real(0, range); });
}

Field stripes(Size size, Dice& dice) {
  const int width = dice.whole(1, 9);
  const int slant = dice.whole(0, 2);
  const bool across = dice.whole(0, 1) == 1;
  const double low = dice.whole(0, 1) * dice.real(0, 100);
  const double high = low + dice.real(1, 400);
  return Field::of(
      size, [&](int x, int y) { return (across ? y + slant * x : x + slant * y) / width % 2 == 0 ? low : high; });
}

/// Flat plates of these heights, with gaps of height 0 between them.
Field plates(Size size, Dice& dice, int gap, double highest, double roughness) {
  const int pitch = gap + dice.whole(3, 30);
  const Field levels = Field::of(size, [&](int, int) { return dice.real(3, highest); });
  return Field::of(size, [&](int x, int y) {
    if (x % pitch < gap || y % pitch < gap) return 0.0;
    return levels.values[levels.index(x / pitch, y / pitch)] + dice.real(0, roughness);
  });
}

Field panels(Size size, Dice& dice) { return plates(size, dice, dice.whole(0, 2), 400, 0); }
Field city_blocks(Size size, Dice& dice) { return plates(size, dice, dice.whole(2, 12), 450, 0.3); }

double waves(int x, int y, double phase) { return std::sin(x / 11.0 + phase) * std::cos(y / 17.0 - phase); }

/// Cliffs above a sea of zeros.
Field coasts(Size size, Dice& dice) {
  const double phase = dice.real(0, 6);
  const double cliff = dice.real(0, 480);
  return Field::of(size, [&](int x, int y) { return waves(x, y, phase) < 0 ? 0 : cliff + 15 * waves(x, y, phase); });
}

/// A sea floor whose trenches pass through -9999, and stay there.
Field trenches(Size size, Dice& dice) {
  const double phase = dice.real(0, 6);
  const double floor = dice.whole(0, 1) == 0 ? -9999 : -11000;
  return Field::of(size, [&](int x, int y) { return std::max(floor, std::round(-9995 + 15 * waves(x, y, phase))); });
}

Field to_unit_range(Field field) {
  const auto [low, high] = std::ranges::minmax(field.values);
  for (float& value : field.values) value = (value - low) / std::max(1e-6F, high - low);
  return field;
}

class FalseAlarms : public Workspace {
 protected:
  static constexpr unsigned kSeeds = 25;

  /// Calls `check` with surfaces in metres, for pixels of 1 m and more.
  static void for_each_surface(const std::function<void(const Field&, Dice&)>& check) {
    const std::vector<std::pair<const char*, Field (*)(Size, Dice&)>> kinds{
        {"noise", noise},   {"stripes", stripes},  {"panels", panels}, {"city blocks", city_blocks},
        {"coasts", coasts}, {"trenches", trenches}};
    for (const auto& [name, make] : kinds) {
      for (unsigned seed = 0; seed < kSeeds; ++seed) {
        SCOPED_TRACE(fmt::format("{}, seed {}", name, seed));
        Dice dice(seed);
        const int side = 2 * dice.whole(16, 70);
        check(make({side, side}, dice), dice);
      }
    }
  }

  static void expect_as_with(const std::string& input, const std::string& answers) {
    const RunResult result = run_job_text(fmt::format("defaults: {{kernel: planar, input: '{}', compression: none}}\n"
                                                      "jobs: [{{outputs: default.png}}, {{outputs: answered.png, {}}}]",
                                                      input, answers),
                                          ".");
    for (const BakeResult& bake : result.bakes) ASSERT_EQ(bake.error, "");
    EXPECT_TRUE(read_text("default.png") == read_text("answered.png")) << result.bakes[0].scale;
  }
};

TEST_F(FalseAlarms, NoneInElevationData) {
  for_each_surface([](const Field& metres, Dice& dice) {
    std::string grid = fmt::format("ncols {0}\nnrows {0}\nxllcorner 500000\nyllcorner 0\ncellsize {1}\n",
                                   metres.size.width, dice.whole(1, 30));
    for (const float value : metres.values) grid += fmt::format("{} ", value);
    write_text("dem.asc", grid);
    expect_as_with("dem.asc", "amplitude: 1, nodata: none");
  });
}

TEST_F(FalseAlarms, NoneInHeaderlessFiles) {
  for_each_surface([](const Field& metres, Dice& dice) {
    Image image = image_of(to_unit_range(metres), "uint16");
    // Some are 8-bit heights, widened.
    const float levels = dice.whole(0, 3) == 0 ? 255 : 65535;
    for (float& value : image.samples) value = std::round(value * levels) / levels;
    samples::write_raw("h.r16", image, 65535, false);
    expect_as_with("h.r16", "raw_type: u16le");
    write_text("h.r32", {reinterpret_cast<const char*>(image.samples.data()), 4 * image.samples.size()});
    expect_as_with("h.r32", "raw_type: f32le, nodata: none");
  });
}

TEST_F(FalseAlarms, NoneInTintedPictures) {
  for_each_surface([](const Field& metres, Dice& dice) {
    const std::array dark{dice.real(0, 0.6), dice.real(0, 0.6), dice.real(0, 0.9)};
    const std::array gain{dice.real(0.1, 0.4), dice.real(0.1, 0.4), dice.real(0.02, 0.1)};
    const double grain = dice.whole(0, 1) * dice.real(0, 0.02);
    Image picture{metres.size, 3, {}, "uint8"};
    for (const float value : to_unit_range(metres).values) {
      for (size_t k = 0; k < 3; ++k)
        picture.samples.push_back(static_cast<float>(dark[k] + gain[k] * value + dice.real(-grain, grain)));
    }
    write_image("picture.png", picture);
    expect_as_with("picture.png", "channel: luma");
  });
}

TEST_F(FalseAlarms, NoneInTileSets) {
  for_each_surface([](const Field& metres, Dice& dice) {
    const Image whole = image_of(to_unit_range(metres), dice.whole(0, 1) == 0 ? "uint8" : "uint16");
    const int side = metres.size.width / 2;
    for (int i = 0; i < 4; ++i)
      write_image(fmt::format("h_{}_{}.png", i % 2, i / 2), whole.cut({i % 2 * side, i / 2 * side, side, side}));
    expect_as_with("h_{x}_{y}.png", "overlap: 0");
  });
}

}  // namespace
}  // namespace normbake::test
