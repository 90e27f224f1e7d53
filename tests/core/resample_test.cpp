#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "core/resample/blend.h"
#include "core/resample/filter.h"
#include "core/resample/voids.h"
#include "tests/support/every_target.h"

namespace normbake::test {
namespace {

constexpr Size kSize{400, 160};

/// `height` at the samples' centres.
template <class Height>
std::vector<double> samples_of(const Height& height, Size size = kSize) {
  std::vector<double> samples;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) samples.push_back(height(x + 0.5, y + 0.5));
  }
  return samples;
}

std::vector<double> noise() {
  std::mt19937 random(1);
  return samples_of([&](double, double) { return static_cast<double>(random() % 1001) - 500; });
}

/// Pixel `i` lies at (x + i across, y + i down).
struct Line {
  double x;
  double y;
  double across;
  double down = 0;
  double ratio = across;
  int count = 70;
};

std::vector<double> filtered(std::vector<double> samples, const Line& line, Curve curve) {
  samples.resize(samples.size() + kWindowSlack);
  const AxisFilter filter{curve, box_side(line.ratio, kWidestBox)};
  const RowPath path{.x = {{{line.x, line.across}}, {{line.ratio}}, filter},
                     .y = {{{line.y, line.down}}, {{line.ratio}}, filter},
                     .step = 1};
  std::vector<double> row(line.count);
  filter_row({samples.data(), Rect::of(kSize)}, path, row);
  return row;
}

double bowl(double x, double y) { return 0.02 * x * x - 0.01 * x * y + 0.03 * y * y + 2 * x - y; }

TEST(Resample, KeepsSlopesAndCurvatureAtEveryRatio) {
  const std::vector<double> samples = samples_of(bowl);
  for (const Curve curve : {Curve::lagrange, Curve::even}) {
    for (const double ratio : {0.1, 0.97, 1.0, 1.03, 1.07, 1.3, 2.0, 4.9}) {
      const Line line{.x = 20.3, .y = 30.1, .across = ratio, .down = ratio / 7};
      const std::vector<double> row = filtered(samples, line, curve);
      // A box's mean of a bowl lies above its middle, and a sample is such a mean already.
      const double lift = (0.02 + 0.03) * (std::pow(box_side(ratio, kWidestBox), 2) - 1) / 12;
      for (int i = 0; i < line.count; ++i)
        ASSERT_NEAR(row[i], bowl(line.x + i * line.across, line.y + i * line.down) + lift, 1e-9) << ratio;
    }
  }
}

TEST(Resample, ABoxOfWholeSamplesIsTheirMean) {
  const std::vector<double> samples = noise();
  const std::vector<double> row = filtered(samples, {.x = 7.5, .y = 7.5, .across = 3}, Curve::lagrange);
  for (int i = 0; i < std::ssize(row); ++i) {
    double sum = 0;
    for (int k = 0; k < 9; ++k) sum += samples[(6 + k / 3) * kSize.width + 6 + 3 * i + k % 3];
    ASSERT_NEAR(row[i], sum / 9, 1e-10);
  }
}

TEST(Resample, IsTheSameOnEveryTargetAndInAnyPieces) {
  const std::vector<double> samples = noise();
  for (const Curve curve : {Curve::linear, Curve::lagrange, Curve::catmull_rom, Curve::even}) {
    for (const double ratio : {0.3, 1.0, 1.08, 3.7}) {
      Line line{.x = 20.3, .y = 30.1, .across = ratio, .down = ratio / 3};
      const std::vector<double> row = on_every_target([&] { return filtered(samples, line, curve); });
      line.count = 13;
      EXPECT_EQ(filtered(samples, line, curve), std::vector(row.begin(), row.begin() + 13));
    }
  }
}

TEST(Resample, TheEvenCurveKeepsAsMuchRoughnessBetweenSamplesAsOnThem) {
  const std::vector<double> samples = noise();
  const auto roughness = [&](Curve curve, double phase) {
    double sum = 0;
    for (int y = 5; y < 150; ++y) {
      const auto row = filtered(samples, {.x = 5.5 + phase, .y = y + 0.5 + phase, .across = 1, .count = 380}, curve);
      for (size_t i = 2; i < row.size(); ++i) sum += std::pow(row[i] - row[i - 2], 2);
    }
    return std::sqrt(sum);
  };
  for (const double phase : {0.1, 0.25, 0.5})
    EXPECT_NEAR(roughness(Curve::even, phase) / roughness(Curve::even, 0), 1, 0.06) << phase;
  EXPECT_LT(roughness(Curve::lagrange, 0.5) / roughness(Curve::lagrange, 0), 0.7);
}

TEST(Resample, VoidsContinueTheSurfaceAroundThem) {
  const Rect data{20, 15, 30, 25};
  const auto lies_in = [](const Rect& area, double x, double y) {
    return x > area.x && x < area.right() && y > area.y && y < area.bottom();
  };
  std::vector<double> samples =
      samples_of([&](double x, double y) { return lies_in(data, x, y) ? bowl(x, y) : kNodata; });
  EXPECT_TRUE(has_voids(samples));
  continue_into_voids(samples, kSize, {4, 2});
  const std::vector<double> expected =
      samples_of([&](double x, double y) { return lies_in(data.grown(4, 2), x, y) ? bowl(x, y) : 0; });
  for (size_t i = 0; i < samples.size(); ++i) ASSERT_NEAR(samples[i], expected[i], 1e-9) << i;
}

TEST(Resample, AReductionKeepsAPlaneUpToItsVoids) {
  const auto plane = [](double x, double y) { return 3 * x - 2 * y; };
  const std::vector<double> rows =
      samples_of([&](double x, double y) { return x + y < 9.5 ? plane(x, y) : kNodata; }, {12, 4});
  std::vector<double> reduced(3);
  reduce_rows(rows, 4, reduced);
  EXPECT_NEAR(reduced[0], plane(2, 2), 1e-12);
  EXPECT_NEAR(reduced[1], plane(6, 2), 1e-12);
  EXPECT_TRUE(std::isnan(reduced[2]));
}

/// The blend of one row, in which 0 lies up to column `under_end` and 1 over it from `top_start`.
std::vector<double> blend_of(int under_end, int top_start, int feather) {
  Sheet under({40, 1});
  Sheet top({40, 1});
  std::fill_n(under.cover.begin(), under_end, 1.0F);
  std::fill(top.cover.begin() + top_start, top.cover.end(), 1.0F);
  std::fill(top.values.begin() + top_start, top.values.end(), 1.0);
  lay_over(top, feather, under);
  return under.values;
}

TEST(Resample, TheTopFadesOverTheFeatherOrOverANarrowerOverlap) {
  const auto expect_fade = [](const std::vector<double>& row, int start, int width) {
    for (int x = 0; x < std::ssize(row); ++x) {
      const double t = std::clamp((x + 0.5 - start) / std::max<double>(width, 1e-9), 0.0, 1.0);
      EXPECT_NEAR(row[x], t * t * (3 - 2 * t), 1e-12) << x << " of " << width;
    }
  };
  expect_fade(blend_of(40, 10, 16), 10, 16);
  expect_fade(blend_of(16, 10, 16), 10, 6);
  expect_fade(blend_of(10, 10, 16), 10, 0);
  expect_fade(blend_of(40, 10, 0), 10, 0);
}

}  // namespace
}  // namespace normbake::test
