// The light that the ground gets from one direction, without cast shadows.
#include <cmath>
#include <numbers>

#include "core/maps/map.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/maps/hillshade.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

void shade(const PlaneRow& row, const std::array<float, 3>& light, float* HWY_RESTRICT out) {
  const Floats f;
  const auto [xs, ys, zs] = row.vectors(kLocalNormalPlane);
  const auto east = hn::Set(f, light[0]);
  const auto north = hn::Set(f, light[1]);
  const auto up = hn::Set(f, light[2]);
  for (int i = 0, width = row.width(); i < width; i += lanes(f)) {
    const auto sideways = dot(hn::LoadU(f, xs + i), east, hn::LoadU(f, ys + i), north);
    const auto cosine = hn::Add(sideways, hn::Mul(hn::LoadU(f, zs + i), up));
    hn::StoreU(hn::IfThenElseZero(hn::Gt(cosine, hn::Zero(f)), hn::Min(cosine, hn::Set(f, 1))), f, out + i);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(shade);

namespace {

void make_hillshade(const PlaneRow& row, const MapSettings& settings, const Rows<float>& out) {
  constexpr double kDegree = std::numbers::pi / 180;
  const double azimuth = settings.light.azimuth * kDegree;
  const double altitude = settings.light.altitude * kDegree;
  const std::array light{static_cast<float>(std::sin(azimuth) * std::cos(altitude)),
                         static_cast<float>(std::cos(azimuth) * std::cos(altitude)),
                         static_cast<float>(std::sin(altitude))};
  HWY_DYNAMIC_DISPATCH(shade)(row, light, out[0]);
}

}  // namespace

Map hillshade_map() {
  return {.plane = kHillshadePlane,
          .needs = {&kLocalNormalPlane},
          .make = make_hillshade,
          .precision = Map::Precision::byte};
}

}  // namespace normbake
#endif
