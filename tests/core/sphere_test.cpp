#include "normbake/sphere.h"

#include <cmath>
#include <numbers>

#include "tests/support/every_target.h"

namespace normbake::test {
namespace {

struct Spheroid {
  Size size;
  std::array<double, 3> axes;
  std::array<double, 2> center;

  [[nodiscard]] std::vector<Normal> normals() const {
    return bake_everywhere(*sphere_kernel(size, {axes, center}), {}, {50, 20});
  }
};

const std::array kSpheroids{Spheroid{{255, 255}, {127.5, 127.5, 127.5}, {127.5, 127.5}},
                            Spheroid{{300, 120}, {140.3, 50.7, 20}, {151.2, 60.9}},
                            Spheroid{{1, 1}, {0.5, 0.5, 0.5}, {0.5, 0.5}}, Spheroid{{5, 4}, {0.3, 1.1, 9}, {2.1, 2}}};

TEST(Sphere, FollowsItsFormulaUpToTheRim) {
  for (const Spheroid& spheroid : kSpheroids) {
    const auto normals = spheroid.normals();
    const auto expected = [&](int column, int row) {
      const auto [a, b, e] = spheroid.axes;
      const double x = column + 0.5 - spheroid.center[0];
      const double y = spheroid.center[1] - row - 0.5;
      const double z = e * std::sqrt(std::max(0.0, 1 - x * x / (a * a) - y * y / (b * b)));
      return normals[row * spheroid.size.width + column].mask > 0 ? Vector{x / (a * a), y / (b * b), z / (e * e)}
                                                                  : Vector{0, 0, 1};
    };
    EXPECT_LT(worst_angle(normals, spheroid.size, expected), kFloatDegrees);
  }
}

TEST(Sphere, TheMaskAddsUpToTheArea) {
  for (const Spheroid& spheroid : kSpheroids) {
    double area = 0;
    for (const Normal& normal : spheroid.normals()) area += normal.mask;
    EXPECT_NEAR(area / (std::numbers::pi * spheroid.axes[0] * spheroid.axes[1]), 1, 1e-5);
  }
}

TEST(Sphere, EachPixelsMaskIsItsCoveredShare) {
  for (const Spheroid& spheroid :
       {Spheroid{{12, 9}, {5.2, 3.9, 1}, {6.3, 4.4}}, Spheroid{{12, 9}, {1e6, 1e6, 1e6}, {6 - 6e5, 4 + 8e5}}}) {
    const auto normals = spheroid.normals();
    for (int pixel = 0; pixel < 12 * 9; ++pixel) {
      const auto [row, column] = std::div(pixel, 12);
      double share = 0;
      for (int sample = 0; sample < 100 * 100; ++sample) {
        const auto [j, i] = std::div(sample, 100);
        const double u = (column + (i + 0.5) / 100 - spheroid.center[0]) / spheroid.axes[0];
        const double v = (row + (j + 0.5) / 100 - spheroid.center[1]) / spheroid.axes[1];
        share += u * u + v * v < 1 ? 1e-4 : 0;
      }
      ASSERT_NEAR(normals[pixel].mask, share, 0.003) << column << ", " << row;
    }
  }
}

TEST(Sphere, FillsTheShorterSideByDefault) {
  EXPECT_TRUE(bake(*sphere_kernel({40, 20})) == (Spheroid{{40, 20}, {10, 10, 10}, {20, 10}}).normals());
}

}  // namespace
}  // namespace normbake::test
