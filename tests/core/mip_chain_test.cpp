#include "core/mips/mip_chain.h"

#include <cmath>

#include "normbake/planar.h"
#include "tests/support/every_target.h"

namespace normbake::test {
namespace {

using Levels = std::vector<std::vector<Normal>>;

Levels make_levels(const Field& heights, int band_rows) {
  return on_every_target([&] {
    const Size size = heights.size;
    Levels levels(mip_level_count(size));
    levels[0] = bake(*planar_kernel(size, {}), heights.view());
    const Planes planes{&kNormalPlane};
    const KernelRowAdapter adapter(planes, size.width);
    MipChain chain(planes, {size}, band_rows);
    const Narrowing narrowing(size.width, mip_size(size, 1).width);
    const SumRows halved(planes, mip_size(size, 1).width, 1);
    const SumRows scratch(planes, size.width, 1);
    const NormalBuffer buffer(size.width);
    std::vector<MipBand> bands;
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        const Normal& n = levels[0][heights.index(x, y)];
        std::tie(buffer.x()[x], buffer.y()[x], buffer.z()[x], buffer.mask()[x]) = std::tie(n.x, n.y, n.z, n.mask);
      }
      halved.store(0, adapter.planes_of(buffer.row()), narrowing, scratch);
      chain.push(halved, 0, bands);
    }
    for (const MipBand& band : bands) {
      for (int y = 0; y < band.rows; ++y) {
        const PlaneRow row = band.sums.resolve(y);
        for (int x = 0; x < row.width(); ++x) {
          levels[band.level].push_back({row.values(kNormalPlane, 0)[x], row.values(kNormalPlane, 1)[x],
                                        row.values(kNormalPlane, 2)[x], row.values(kMaskPlane)[x]});
        }
      }
    }
    return levels;
  });
}

using Sums = std::vector<std::array<double, 4>>;

Sums mean_by_area(const Sums& from, Size from_size, Size size) {
  const auto overlap = [](int source, int sources, int target, int targets) {
    const double scale = static_cast<double>(targets) / sources;
    return std::max(0.0, std::min((source + 1) * scale, target + 1.0) - std::max(source * scale, 1.0 * target));
  };
  Sums result(size.pixels());
  for (int i = 0; i < std::ssize(result); ++i) {
    for (int j = 0; j < std::ssize(from); ++j) {
      const double share = overlap(j % from_size.width, from_size.width, i % size.width, size.width) *
                           overlap(j / from_size.width, from_size.height, i / size.width, size.height);
      for (size_t k = 0; k < 4; ++k) result[i][k] += share * from[j][k];
    }
  }
  return result;
}

constexpr std::array kSizes{Size{32, 32}, Size{45, 23}, Size{1, 13}, Size{70, 1}, Size{3, 3}, Size{1, 1}};

TEST(MipChain, EachLevelIsTheMaskedMeanOfItsArea) {
  for (const Size size : kSizes) {
    const Levels levels = make_levels(Field::noise(size, 1, 0.3), 4);
    Sums sums;
    for (const Normal& n : levels[0]) sums.push_back({n.x * n.mask, n.y * n.mask, n.z * n.mask, n.mask});
    EXPECT_EQ(levels.back().size(), 1);
    for (int level = 1; level < std::ssize(levels); ++level) {
      sums = mean_by_area(sums, mip_size(size, level - 1), mip_size(size, level));
      ASSERT_EQ(levels[level].size(), sums.size());
      for (size_t i = 0; i < sums.size(); ++i) {
        const auto [x, y, z, mask] = sums[i];
        const Normal& got = levels[level][i];
        ASSERT_LT(degrees_between(vector_of(got), mask > 1e-9 ? Vector{x, y, z} : Vector{0, 0, 1}), kFloatDegrees);
        ASSERT_NEAR(std::hypot(got.x, got.y, got.z), 1, 1e-6);
        ASSERT_NEAR(got.mask, mask, 1e-6);
      }
    }
  }
}

TEST(MipChain, FlatStaysExactlyFlat) {
  for (const Size size : kSizes) {
    for (const auto& level :
         make_levels(Field::of(size, [](int x, int) { return x % 7 == 3 ? std::nan("") : 5; }), 16)) {
      for (const Normal& normal : level) ASSERT_EQ(vector_of(normal), (Vector{0, 0, 1}));
    }
  }
}

}  // namespace
}  // namespace normbake::test
