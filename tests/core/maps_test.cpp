#include <gtest/gtest.h>

#include "core/maps/map.h"
#include "normbake/error.h"

namespace normbake::test {
namespace {

const Map& height() { return *find_map({.name = "height"}); }

TEST(Maps, HeightsNeedAKernelWithValues) {
  EXPECT_TRUE(can_make(height(), Planes{&kNormalPlane, &kMaskPlane, &kValuePlane}));
  EXPECT_FALSE(can_make(height(), Planes{&kNormalPlane, &kMaskPlane}));
  EXPECT_TRUE(can_make(*find_map(kMaskPlane), Planes{&kMaskPlane}));
  EXPECT_FALSE(can_make(*find_map(kMaskPlane), Planes{&kNormalPlane}));
}

TEST(Maps, MipsCarryWhatARemadePlaneNeeds) {
  EXPECT_EQ(planes_to_carry(Planes{&kNormalPlane, &kSurfacePlane}), Planes{&kNormalPlane});
  const Planes carried = planes_to_carry(Planes{&height().plane});
  ASSERT_EQ(carried.size(), 1);
  EXPECT_EQ(*carried[0], kValuePlane);
}

TEST(Maps, OnlyWantedMapsAreMade) {
  const Rows<float> values(1, 1);
  values[0][0] = 3;
  PlaneRow row(1);
  row.add(kValuePlane, {values[0]});
  MapMaker maker({.height = {.scale = 2, .offset = 1}}, 1);
  maker.provide(Planes{&kValuePlane}, row);
  EXPECT_FALSE(row.has(height().plane));
  maker.provide(Planes{&height().plane}, row);
  EXPECT_EQ(row.values(height().plane)[0], 7);
  EXPECT_THROW(maker.provide(Planes{&kNormalPlane}, row), Error);
}

}  // namespace
}  // namespace normbake::test
