#include <fmt/core.h>

#include <cmath>

#include "tests/support/workspace.h"

namespace normbake::test {
namespace {

using Axes = Workspace;

/// Where an engine keeps the kernel's X, Y and Z: 1 to 3, negative if it points the other way.
struct World {
  const char* flags;
  std::array<int, 3> stored;
};

constexpr std::array kWorlds{
    World{"--convention blender", {1, 2, 3}},        World{"--convention unity", {1, 2, 3}},
    World{"--convention unreal", {1, -2, 3}},        World{"--convention godot --up y", {1, 3, -2}},
    World{"--convention gltf --up y", {1, 3, -2}},   World{"--convention unity --up y", {1, 3, 2}},
    World{"--convention directx --up y", {1, 3, 2}}, World{"--convention opengl --up x", {3, 2, -1}},
    World{"--convention unity --up x", {3, -2, -1}}, World{"--convention unity --up y --swizzle -z,x,y", {-2, 1, 3}}};

void expect_in_world(const Vector& stored, const Vector& kernel, const World& world) {
  for (int k = 0; k < 3; ++k) {
    const int axis = world.stored[k];
    EXPECT_NEAR(stored[k], kernel[std::abs(axis) - 1] * (axis < 0 ? -1 : 1), 1e-4) << world.flags;
  }
}

TEST_F(Axes, ASlopeFacesTheSameWayInEveryWorld) {
  // It rises by 1 a pixel to the east, and by 2 to the north.
  write_text("slope.r8", {4, 5, 6, 2, 3, 4, 0, 1, 2});
  const double length = std::sqrt(6.0);
  for (const World& world : kWorlds) {
    ok(fmt::format("normbake planar slope.r8 --values stored --amplitude 1 -o n.png {}", world.flags));
    expect_in_world(normal_at(read_image("n.png"), 1, 1), {-1 / length, -2 / length, 1 / length}, world);
  }
}

TEST_F(Axes, APlanetIsMirroredInNoWorld) {
  write_image("planet.png", noise_image({12, 6}));
  // Pixel (8, 1) lies at 75 degrees east and 45 north.
  const double longitude = 75 * M_PI / 180;
  const Vector outwards{M_SQRT1_2 * std::cos(longitude), M_SQRT1_2 * std::sin(longitude), M_SQRT1_2};
  for (const World& world : kWorlds) {
    ok(fmt::format("normbake spherical planet.png --amplitude 0 -o n.png {}", world.flags));
    expect_in_world(normal_at(read_image("n.png"), 8, 1), outwards, world);
  }
}

TEST_F(Axes, UnityAsADefaultHoldsForAPlanetAndRebuildsNothingAsDirectx) {
  write_image("planet.png", noise_image({12, 6}));
  write_text("a.yaml",
             "defaults: {convention: unity}\njobs: {kernel: spherical, input: planet.png, up: y, outputs: n.png}");
  ok("normbake run a.yaml");
  write_text("a.yaml", "jobs: {kernel: spherical, input: planet.png, convention: directx, up: y, outputs: n.png}");
  EXPECT_THAT(ok("normbake run a.yaml"), HasSubstr("1 up to date"));
}

TEST_F(Axes, UnitysWorldIsRecordedInPlainTermsAndReadBack) {
  ok("normbake-samples stones 128 128 uint16 0 none 1 in.png");
  ok("normbake planar in.png -o plain.png");
  ok("normbake planar in.png -o texture.png --convention unity");
  ok("cmp plain.png texture.png");
  ok("normbake planar in.png -o world.png --convention unity --up y");
  EXPECT_THAT(read_text("world.png"), HasSubstr("normbake: convention=directx encoding=xyz up=y"));
  const Outcome check = shell("normbake check world.png");
  EXPECT_EQ(check.status, 0);
  EXPECT_EQ(check.err, "");
  ok("normbake preview plain.png -o plain_lit.png");
  ok("normbake preview world.png -o recorded_lit.png");
  ok("normbake preview world.png -o named_lit.png --convention unity");
  EXPECT_TRUE(same_pixels("plain_lit.png", "recorded_lit.png", 1.01 / 255));
  EXPECT_TRUE(same_pixels("recorded_lit.png", "named_lit.png"));
}

}  // namespace
}  // namespace normbake::test
