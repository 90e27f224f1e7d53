#include <normbake/centroid.h>
#include <normbake/planar.h>
#include <normbake/sphere.h>
#include <normbake/spherical.h>

#include <cstdio>

int main() {
  using namespace normbake;
  const Size size{4, 2};
  const std::vector<float> heights{0, 1, 2, 3, 0, 1, 2, 3};
  const PlaneView<const float> view{heights.data(), size};

  const std::vector<Normal> ramp = bake(*planar_kernel(size, {.amplitude = 0.75}), view);
  const std::vector<Normal> planet = bake(*spherical_kernel(size, {.radius = 100, .amplitude = 1}), view);
  const std::vector<Normal> ball = bake(*sphere_kernel({65, 65}));
  const std::vector<Normal> wall = bake(*centroid_kernel(size, {.radius = 1, .threshold = 2}), view);
  std::printf("%.1f %.1f %.1f %.1f\n", ramp[0].x, planet[0].z, ball[32 * 65 + 32].z, wall[1].x);  // -0.6 0.7 1.0 -1.0

  // One point of a mask, for a collision.
  const std::vector<uint8_t> solid{0, 0, 0, 0, 1, 1, 1, 1};
  if (const auto normal = centroid_normal_at({solid.data(), size}, 1, 1)) std::printf("%.1f\n", normal->y);  // 1.0
}
