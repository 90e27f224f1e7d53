#include "core/measure/value_rows.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "core/measure/vector_rows.h"
#include "core/samples.h"
#include "tests/support/every_target.h"

namespace normbake::test {
namespace {

/// Long enough for whole vectors and a rest on every target.
std::vector<double> repeated(const std::vector<double>& values) {
  std::vector<double> row;
  for (int i = 0; i < 23; ++i) row.insert(row.end(), values.begin(), values.end());
  return row;
}

TEST(ValueRows, DifferencesKnowCirclesAndVoids) {
  const std::vector<double> a = repeated({359, 10, kNodata, kNodata, 5});
  const std::vector<double> b = repeated({1, 40, kNodata, 3, kNodata});
  const auto differences_for = [&](double period) {
    return on_every_target([&] {
      std::vector<float> found(a.size());
      find_differences(a, b, period, found);
      std::vector<double> comparable(found.begin(), found.end());
      std::ranges::replace_if(
          comparable, [](double value) { return std::isnan(value); }, -1);
      return comparable;
    });
  };
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  EXPECT_EQ(differences_for(0), repeated({358, 30, -1, kInfinity, kInfinity}));
  EXPECT_EQ(differences_for(360), repeated({2, 30, -1, kInfinity, kInfinity}));
  EXPECT_EQ(on_every_target([&] { return count_voids(a); }), 2 * 23);
}

TEST(ValueRows, VoidsAddNothingToColumns) {
  const std::vector<double> row = repeated({2, kNodata, -3});
  const auto [sums, counts] = on_every_target([&] {
    std::pair columns{repeated({1, 1, 1}), repeated({1, 1, 1})};
    add_to_columns(row, columns.first, columns.second);
    return columns;
  });
  EXPECT_EQ(sums, repeated({3, 1, -2}));
  EXPECT_EQ(counts, repeated({2, 1, 2}));
}

TEST(Tilts, AreRightAtEveryAngle) {
  for (int degrees = 0; degrees <= 180; ++degrees) {
    const double lean = std::sin(degrees * std::numbers::pi / 180);
    const double z = std::cos(degrees * std::numbers::pi / 180);
    const VectorRow row{.xyz = {repeated({0.6 * lean, 0, kNodata}), repeated({-0.8 * lean, 0, 0}), repeated({z, 0, 1})},
                        .mask = repeated({0.5, 1, 1})};
    const auto [sum, mask] = on_every_target([&] {
      const TiltSums sums = sum_tilts(row);
      return std::pair{sums.degrees, sums.mask};
    });
    EXPECT_EQ(mask, 23 * 0.5);
    EXPECT_NEAR(sum / mask, degrees, 0.0004);
  }
}

}  // namespace
}  // namespace normbake::test
