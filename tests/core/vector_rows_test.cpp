#include "core/measure/vector_rows.h"

#include <numbers>
#include <random>

#include "core/samples.h"
#include "tests/support/every_target.h"

namespace normbake::test {
namespace {

constexpr size_t kWidth = 1003;

VectorRow row_of(const std::vector<std::array<double, 3>>& vectors) {
  VectorRow row;
  for (const auto& vector : vectors) {
    for (size_t k = 0; k < vector.size(); ++k) row.xyz[k].push_back(vector[k]);
    row.mask.push_back(1);
  }
  return row;
}

VectorRow random_row(unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> component(-1, 1);
  std::vector<std::array<double, 3>> vectors(kWidth);
  for (auto& vector : vectors) vector = {component(random), component(random), component(random)};
  return row_of(vectors);
}

std::vector<float> angles_between(const VectorRow& a, const VectorRow& b) {
  return on_every_target([&] {
    std::vector<float> angles(a.mask.size());
    find_angles(a, b, angles);
    return angles;
  });
}

TEST(VectorRows, AnglesAreExactToAFloat) {
  std::vector<double> expected{1e-9, 1e-3};
  for (int quarters = 1; quarters <= 4 * 180; ++quarters) expected.push_back(quarters / 4.0);
  std::vector<std::array<double, 3>> turned;
  for (const double degrees : expected) {
    const double radians = degrees * std::numbers::pi / 180;
    turned.push_back({0, 3 * std::sin(radians), 3 * std::cos(radians)});
  }
  const std::vector<std::array<double, 3>> flat(turned.size(), {0, 0, 1});
  const std::vector<float> angles = angles_between(row_of(flat), row_of(turned));
  for (size_t i = 0; i < angles.size(); ++i) EXPECT_EQ(angles[i], static_cast<float>(expected[i]));
}

TEST(VectorRows, AMissingVectorIsOppositeToAllButAnotherOne) {
  const VectorRow a = row_of({{0, 0, 0}, {kNodata, 0, 1}, {0, 0, 0}, {0, 0, 1}});
  const VectorRow b = row_of({{0, 0, 0}, {0, 0, 0}, {0, 0, 1}, {0, kNodata, 1}});
  EXPECT_EQ(angles_between(a, b), (std::vector<float>{0, 0, 180, 180}));
}

TEST(VectorRows, LengthsLeaveOutWhatIsMaskedOrMissing) {
  VectorRow row = row_of({{0, 0, 1}, {0, 3, -4}, {0, 0, 0}, {kNodata, 1, -1}, {7, 7, 7}});
  row.mask.back() = 0;
  const LengthSums sums = sum_lengths(row);
  EXPECT_EQ(sums.pixels, 4);
  EXPECT_EQ(sums.length, 6);
  EXPECT_EQ(sums.of_unit_length, 1);
  EXPECT_EQ(sums.x, 0);
  EXPECT_EQ(sums.y, 3);
  EXPECT_EQ(sums.facing_away, 1);
  EXPECT_EQ(sums.grey, 1);
}

TEST(VectorRows, SumsAreFiniteAndTheSameOnEveryTarget) {
  const VectorRow above = random_row(1);
  VectorRow below = random_row(2);
  below.xyz[0][100] = kNodata;
  below.mask[200] = 0;
  const std::vector<double> sums = on_every_target([&] {
    std::array<VectorSlopes, 2> slopes;
    find_slopes(above, slopes[0]);
    find_slopes(below, slopes[1]);
    const CurlSums curl = sum_curl(slopes[0], slopes[1]);
    const LengthSums lengths = sum_lengths(below);
    ShadingColumns shading;
    add_shading(below, shading);
    std::vector<double> all(kWidth);
    add_steps_to_left(below, all);
    all.insert(all.end(), {curl.ab, curl.aa, curl.bb, curl.ab_squared, sum_steps(above, below)});
    all.insert(all.end(), {lengths.length, lengths.x, lengths.y});
    all.insert(all.end(), shading.light.begin(), shading.light.end());
    all.insert(all.end(), shading.x.begin(), shading.x.end());
    return all;
  });
  for (const double sum : sums) ASSERT_TRUE(std::isfinite(sum));
}

}  // namespace
}  // namespace normbake::test
