#pragma once

#include <gtest/gtest.h>

#include "normbake/simd.h"
#include "tests/support/oracle.h"

namespace normbake::test {

/// Runs `produce` on every SIMD target of this CPU, expects equal results, and returns one.
template <class Produce>
auto on_every_target(const Produce& produce) {
  struct Restore {
    ~Restore() { use_simd_target(simd_targets().front()); }  // NOLINT(bugprone-exception-escape): the name is known
  } restore;
  use_simd_target(simd_targets().back());
  auto simplest = produce();
  for (size_t i = 0; i + 1 < simd_targets().size(); ++i) {
    use_simd_target(simd_targets()[i]);
    EXPECT_TRUE(produce() == simplest) << simd_targets()[i] << " differs from " << simd_targets().back();
  }
  return simplest;
}

/// Bakes on every target, and checks that baking in pieces gives the very same pixels.
inline std::vector<Normal> bake_everywhere(const Kernel& kernel, const Field& field = {}, Size piece = {37, 5}) {
  std::vector<Normal> whole = on_every_target([&] { return bake(kernel, field.view()); });
  std::vector<Normal> pieced(whole.size());
  for (int y = 0; y < kernel.size().height; y += piece.height) {
    for (int x = 0; x < kernel.size().width; x += piece.width) {
      bake_area(kernel, field.view(), Rect{x, y, piece.width, piece.height}.clipped(Rect::of(kernel.size())),
                {pieced.data(), kernel.size()});
    }
  }
  EXPECT_TRUE(pieced == whole) << "pieces differ from the whole";
  return whole;
}

/// The largest angle, in degrees, between the normals and `expected(x, y)`.
template <class Expected>
double worst_angle(const std::vector<Normal>& normals, Size size, const Expected& expected) {
  double worst = 0;
  for (int i = 0; i < std::ssize(normals); ++i) {
    worst = std::max(worst, degrees_between(vector_of(normals[i]), expected(i % size.width, i / size.width)));
  }
  return worst;
}

/// The promised accuracy in float.
inline constexpr double kFloatDegrees = 0.002;

}  // namespace normbake::test
