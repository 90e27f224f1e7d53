// Slope and aspect, in degrees.
#include "core/maps/map.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/maps/angles.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

/// The angle of the point (x, y) from the x axis, from 0 to 180 degrees; y is not negative. It is good to 1e-5 degrees.
HWY_INLINE FloatVector degrees_of(FloatVector x, FloatVector y) {
  const Floats f;
  // The arc tangent over its argument, as a polynomial in the square: Abramowitz and Stegun, 4.4.49.
  constexpr std::array kTerms{0.0028662257F,  -0.0161657367F, 0.0429096138F,
                              -0.0752896400F, 0.1065626393F,  -0.1420889944F,
                              0.1999355085F,  -0.3333314528F, 1.0F};
  const auto across = hn::Abs(x);
  const auto ratio = hn::Div(hn::Min(across, y), hn::Max(hn::Max(across, y), hn::Set(f, 1e-37F)));
  const auto square = hn::Mul(ratio, ratio);
  auto sum = hn::Set(f, kTerms[0]);
  for (size_t k = 1; k < kTerms.size(); ++k) sum = hn::Add(hn::Mul(sum, square), hn::Set(f, kTerms[k]));
  const auto from_nearer_axis = hn::Mul(hn::Mul(sum, ratio), hn::Set(f, 57.2957795F));
  const auto acute = hn::IfThenElse(hn::Gt(y, across), hn::Sub(hn::Set(f, 90), from_nearer_axis), from_nearer_axis);
  return hn::IfThenElse(hn::Lt(x, hn::Zero(f)), hn::Sub(hn::Set(f, 180), acute), acute);
}

HWY_INLINE hn::Mask<Floats> is_level(FloatVector x, FloatVector y) {
  return hn::Eq(hn::Add(hn::Abs(x), hn::Abs(y)), hn::Zero(Floats()));
}

void slopes(const PlaneRow& row, float* HWY_RESTRICT out) {
  const Floats f;
  const auto [xs, ys, zs] = row.vectors(kLocalNormalPlane);
  for (int i = 0, width = row.width(); i < width; i += lanes(f)) {
    const auto x = hn::LoadU(f, xs + i);
    const auto y = hn::LoadU(f, ys + i);
    hn::StoreU(degrees_of(hn::LoadU(f, zs + i), hn::Sqrt(dot(x, x, y, y))), f, out + i);
  }
}

void aspects(const PlaneRow& row, float* HWY_RESTRICT out) {
  const Floats f;
  const auto [xs, ys, zs] = row.vectors(kLocalNormalPlane);
  const auto circle = hn::Set(f, 360);
  for (int i = 0, width = row.width(); i < width; i += lanes(f)) {
    const auto east = hn::LoadU(f, xs + i);
    const auto north = hn::LoadU(f, ys + i);
    const auto from_north = degrees_of(north, hn::Abs(east));
    const auto clockwise = hn::IfThenElse(hn::Lt(east, hn::Zero(f)), hn::Sub(circle, from_north), from_north);
    const auto below_circle = hn::IfThenZeroElse(hn::Eq(clockwise, circle), clockwise);
    hn::StoreU(hn::IfThenElse(is_level(east, north), hn::NaN(f), below_circle), f, out + i);
  }
}

void mask_of_slopes(const PlaneRow& row, float* HWY_RESTRICT out) {
  const Floats f;
  const auto [xs, ys, zs] = row.vectors(kLocalNormalPlane);
  const float* mask = row.values(kMaskPlane);
  for (int i = 0, width = row.width(); i < width; i += lanes(f)) {
    const auto level = is_level(hn::LoadU(f, xs + i), hn::LoadU(f, ys + i));
    hn::StoreU(hn::IfThenZeroElse(level, hn::LoadU(f, mask + i)), f, out + i);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(slopes);
HWY_EXPORT(aspects);
HWY_EXPORT(mask_of_slopes);

namespace {

/// The mask, and 0 on level ground, which faces no way.
constexpr Plane kSlopingPlane{.name = "sloping", .mip_rule = MipRule::remade, .always_fits = true};

void make_slopes(const PlaneRow& row, const MapSettings& /*settings*/, const Rows<float>& out) {
  HWY_DYNAMIC_DISPATCH(slopes)(row, out[0]);
}

void make_aspects(const PlaneRow& row, const MapSettings& /*settings*/, const Rows<float>& out) {
  HWY_DYNAMIC_DISPATCH(aspects)(row, out[0]);
}

void make_sloping(const PlaneRow& row, const MapSettings& /*settings*/, const Rows<float>& out) {
  HWY_DYNAMIC_DISPATCH(mask_of_slopes)(row, out[0]);
}

}  // namespace

Map slope_map() {
  return {.plane = {.name = "slope", .mip_rule = MipRule::mean},
          .needs = {&kLocalNormalPlane},
          .make = make_slopes,
          .precision = Map::Precision::measurement,
          .codes = ValueRange{0, 90}};
}

Map aspect_map() {
  return {.plane = {.name = "aspect", .mip_rule = MipRule::remade},
          .needs = {&kLocalNormalPlane},
          .make = make_aspects,
          .precision = Map::Precision::measurement,
          .codes = ValueRange{0, 360},
          .mask = &kSlopingPlane};
}

Map sloping_map() {
  return {
      .plane = kSlopingPlane, .needs = {&kLocalNormalPlane, &kMaskPlane}, .make = make_sloping, .is_ingredient = true};
}

}  // namespace normbake
#endif
