#include <cmath>
#include <iostream>

#include "normbake/error.h"
#include "normbake/planar.h"
#include "normbake/sphere.h"
#include "normbake/spherical.h"
#include "tests/support/every_target.h"

namespace normbake::test {
namespace {

TEST(Simd, ListsTheTargetsThatTheTestsCover) {
  for (const std::string& target : simd_targets()) std::cout << "target: " << target << "\n";
  EXPECT_FALSE(simd_targets().empty());
  EXPECT_THROW(use_simd_target("mmx"), Error);
}

/// The digests are for comparing machines: see tests/arm/run.
TEST(Simd, EveryKernelGivesTheSameBitsOnEveryTarget) {
  const Field field = Field::of(
      {203, 101}, [](int x, int y) { return (x * y) % 53 == 7 ? std::nan("") : (x * x + 31 * y * y) % 251 / 256.0; });
  const Stencil stencil{Operator::prewitt, {{0, 1}, {1.5, 2}}};
  for (const auto& kernel : std::array{planar_kernel(field.size, {.amplitude = 3, .stencil = stencil}),
                                       spherical_kernel(field.size, {.stencil = stencil}), sphere_kernel(field.size),
                                       centroid_kernel(field.size)}) {
    const size_t digest = on_every_target([&] {
      const std::vector<Normal> normals = bake(*kernel, field.view());
      return std::hash<std::string_view>()(
          {reinterpret_cast<const char*>(normals.data()), normals.size() * sizeof(Normal)});
    });
    std::cout << "digest: " << digest << "\n";
  }
}

}  // namespace
}  // namespace normbake::test
