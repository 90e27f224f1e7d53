#include "normbake/spherical.h"

#include <cmath>
#include <numbers>

#include "normbake/error.h"
#include "tests/support/every_target.h"

namespace normbake::test {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr Size kPiece{200, 50};

Vector direction(double longitude, double latitude) {
  return {std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude), std::sin(latitude)};
}

/// Smooth on the whole sphere, and sloping at both poles.
double relief(const Vector& d) { return 0.5 * d[0] + 0.3 * d[1] * d[2] + 0.2 * std::sin(3 * d[0] + 2 * d[2]); }

Vector relief_gradient(const Vector& d) {
  const double wave = 0.2 * std::cos(3 * d[0] + 2 * d[2]);
  return {0.5 + 3 * wave, 0.3 * d[2], 0.3 * d[1] + 2 * wave};
}

struct Planet {
  Size size;
  double radius;
  double amplitude;
  Graticule grid = Graticule::of_globe(size, Registration::pixel);

  [[nodiscard]] Vector direction_at(double x, double y) const {
    return direction(grid.first_longitude + x * grid.longitude_step, grid.first_latitude + y * grid.latitude_step);
  }

  [[nodiscard]] std::vector<Normal> bake_with(const Stencil& stencil = {}, Space space = Space::object) const {
    const Field heights = Field::of(size, [&](int x, int y) { return relief(direction_at(x, y)); });
    return bake_everywhere(*spherical_kernel(size, {radius, amplitude, space, grid, stencil}), heights, kPiece);
  }

  /// From the gradient of |p| - R(p / |p|).
  [[nodiscard]] Vector true_normal(int x, int y) const {
    const Vector d = direction_at(x, y);
    const Vector g = relief_gradient(d);
    const double radial = g[0] * d[0] + g[1] * d[1] + g[2] * d[2];
    const double gain = amplitude / (radius + amplitude * relief(d));
    return {d[0] - gain * (g[0] - radial * d[0]), d[1] - gain * (g[1] - radial * d[1]),
            d[2] - gain * (g[2] - radial * d[2])};
  }

  [[nodiscard]] double worst_error(const Stencil& stencil = {}) const {
    return worst_angle(bake_with(stencil), size, [&](int x, int y) { return true_normal(x, y); });
  }
};

TEST(Spherical, EveryRowOfASmoothPlanetIsRight) { EXPECT_LT((Planet{{1024, 512}, 1, 0.1}).worst_error(), 0.1); }

TEST(Spherical, ReliefSurvivesAnEarthSizedRadius) {
  EXPECT_LT((Planet{{1024, 512}, 6'371'000, 9000}).worst_error(), 0.003);
}

TEST(Spherical, GridRegistrationIsRightOnThePoles) {
  const Size size{513, 257};
  EXPECT_LT((Planet{size, 1, 0.1, Graticule::of_globe(size, Registration::grid)}).worst_error(), 0.1);
}

TEST(Spherical, OtherShapesAndStencilsAreRight) {
  EXPECT_LT((Planet{{301, 300}, 1, 0.1}).worst_error({Operator::central}), 0.1);
  EXPECT_LT((Planet{{512, 256}, 1, 0.05}).worst_error({Operator::scharr, {{1, 1}}}), 0.1);
  EXPECT_LT((Planet{{512, 256}, 1, 0.05}).worst_error({Operator::forward}), 0.1);
}

TEST(Spherical, APartOfTheGlobeEitherWayUpIsRight) {
  EXPECT_LT((Planet{{90, 70}, 1, 0.1, {2.0, 0.9, 0.002, -0.003}}).worst_error(), 0.02);
  EXPECT_LT((Planet{{90, 70}, 1, 0.1, {2.0, -0.9, -0.002, 0.003}}).worst_error(), 0.02);
  EXPECT_LT((Planet{{180, 180}, 1, 0.1, Graticule::of_globe({720, 360}, Registration::pixel)}).worst_error(), 0.1);
  EXPECT_LT((Planet{{720, 40}, 1, 0.1, Graticule::of_globe({720, 360}, Registration::pixel)}).worst_error(), 0.1);
}

TEST(Spherical, AgreesWithTheCrossProductOfDisplacedPositions) {
  const Planet planet{{512, 256}, 2, 0.2};
  const auto position = [&](double x, double y) {
    const Vector d = planet.direction_at(x, y);
    const double r = planet.radius + planet.amplitude * relief(d);
    return Vector{r * d[0], r * d[1], r * d[2]};
  };
  const auto cross_product = [&](int x, int y) {
    Vector east{};
    Vector north{};
    for (size_t k = 0; k < 3; ++k) {
      east[k] = position(x + 1, y)[k] - position(x - 1, y)[k];
      north[k] = position(x, y - 1)[k] - position(x, y + 1)[k];
    }
    return Vector{east[1] * north[2] - east[2] * north[1], east[2] * north[0] - east[0] * north[2],
                  east[0] * north[1] - east[1] * north[0]};
  };
  EXPECT_LT(worst_angle(planet.bake_with({Operator::central}), planet.size, cross_product), 0.03);
}

TEST(Spherical, TangentSpaceIsEastNorthUp) {
  const Planet planet{{256, 128}, 1, 0.1};
  const auto in_frame = [&](int x, int y) {
    const double l = planet.grid.first_longitude + x * planet.grid.longitude_step;
    const double p = planet.grid.first_latitude + y * planet.grid.latitude_step;
    const Vector n = planet.true_normal(x, y);
    const auto along = [&](const Vector& axis) { return n[0] * axis[0] + n[1] * axis[1] + n[2] * axis[2]; };
    return Vector{along(direction(l + kPi / 2, 0)), along(direction(l, p + kPi / 2)), along(direction(l, p))};
  };
  EXPECT_LT(worst_angle(planet.bake_with({}, Space::tangent), planet.size, in_frame), 0.1);
}

TEST(Spherical, NoiseMakesNoStarAtThePoles) {
  const Field noise = Field::noise({1024, 512}, 1);
  const auto normals = bake(*spherical_kernel(noise.size, {1, 0.001, Space::tangent}), noise.view());
  const auto mean_tilt = [&](int y) {
    double sum = 0;
    for (int x = 0; x < 1024; ++x) sum += degrees_between(vector_of(normals[noise.index(x, y)]), {0, 0, 1});
    return sum / 1024;
  };
  for (const int y : {0, 1, 2, 3, 508, 509, 510, 511}) EXPECT_LT(mean_tilt(y), 2 * mean_tilt(256)) << "row " << y;
}

TEST(Spherical, TheDateLineIsLikeAnyOtherMeridian) {
  const Field noise = Field::noise({64, 32}, 2, 0.05);
  const Field turned = Field::of(noise.size, [&](int x, int y) { return noise.values[noise.index((x + 20) % 64, y)]; });
  const auto kernel = spherical_kernel(noise.size, {.space = Space::tangent, .stencil = {Operator::sobel, {{1, 1}}}});
  const auto first = bake_everywhere(*kernel, noise);
  const auto second = bake_everywhere(*kernel, turned);
  for (int i = 0; i < 64 * 32; ++i) ASSERT_EQ(second[i], first[noise.index((i + 20) % 64, i / 64)]);
}

TEST(Spherical, NodataGetsThePlainSpheresNormal) {
  const Planet planet{{16, 8}, 1, 1};
  const auto normals = bake_everywhere(*spherical_kernel(planet.size, {}), Field::noise(planet.size, 1, 1));
  EXPECT_LT(worst_angle(normals, planet.size, [&](int x, int y) { return planet.direction_at(x, y); }), 1e-4);
  EXPECT_EQ(normals[20].mask, 0);
}

TEST(Spherical, TinyImagesGiveUnitVectors) {
  for (const Size size : {Size{1, 1}, Size{2, 1}, Size{1, 5}, Size{2, 2}, Size{3, 2}, Size{5, 3}}) {
    for (const Registration registration : {Registration::pixel, Registration::grid}) {
      const SphericalSettings settings{.graticule = Graticule::of_globe(size, registration),
                                       .stencil = {Operator::sobel, {{2, 1}}}};
      for (const Normal& n : bake_everywhere(*spherical_kernel(size, settings), Field::noise(size, 1)))
        ASSERT_NEAR(std::hypot(n.x, n.y, n.z), 1, 1e-6);
    }
  }
}

TEST(Spherical, ASurfaceThroughTheCentreIsAnError) {
  const Field heights = Field::of({9, 4}, [](int x, int y) { return x == 8 && y == 3 ? -1 : 0; });
  EXPECT_THROW((void)bake(*spherical_kernel(heights.size, {1, 1}), heights.view()), Error);
  EXPECT_NO_THROW((void)bake(*spherical_kernel(heights.size, {1, 0.9}), heights.view()));
}

}  // namespace
}  // namespace normbake::test
