// Perceptual roughness that takes in the normals which a reduced pixel has lost, so that highlights do not sparkle.
#include <algorithm>

#include "core/maps/map.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/maps/roughness.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

void fourth_powers(const float* values, int width, float* out) {
  const Floats f;
  for (int i = 0; i < width; i += lanes(f)) {
    const auto value = hn::LoadU(f, values + i);
    const auto bounded_value = hn::IfThenElseZero(hn::Gt(value, hn::Zero(f)), hn::Min(value, hn::Set(f, 1)));
    const auto square = hn::Mul(bounded_value, bounded_value);
    hn::StoreU(hn::Mul(square, square), f, out + i);
  }
}

/// Normals whose mean has the length L spread like a von Mises-Fisher lobe of sharpness k = L (3 - L²) / (1 - L²),
/// which adds 2 / k to the variance of the slopes.
void widen(const PlaneRow& row, const float* variances, float* HWY_RESTRICT out) {
  constexpr float kRounding = 1e-6F;  // what the squared length of a mean of equal normals may lack
  const Floats f;
  const auto [xs, ys, zs] = row.vectors(kLocalNormalPlane);
  const auto one = hn::Set(f, 1);
  for (int i = 0, width = row.width(); i < width; i += lanes(f)) {
    const auto x = hn::LoadU(f, xs + i);
    const auto y = hn::LoadU(f, ys + i);
    const auto z = hn::LoadU(f, zs + i);
    const auto square = hn::Max(hn::Add(dot(x, x, y, y), hn::Mul(z, z)), hn::Set(f, 1e-12F));
    const auto lacking = hn::Max(hn::Sub(hn::Set(f, 1 - kRounding), square), hn::Zero(f));
    const auto added = hn::Div(hn::Add(lacking, lacking), hn::Mul(hn::Sqrt(square), hn::Sub(hn::Set(f, 3), square)));
    const auto variance = hn::Min(hn::Add(hn::LoadU(f, variances + i), added), one);
    hn::StoreU(hn::Sqrt(hn::Sqrt(variance)), f, out + i);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(fourth_powers);
HWY_EXPORT(widen);

namespace {

/// The fourth power of roughness: the form in which it may be averaged.
constexpr Plane kSlopeVariancePlane{.name = "slope variance", .mip_rule = MipRule::mean};

void make_variances(const PlaneRow& row, const MapSettings& settings, const Rows<float>& out) {
  if (settings.roughness) std::fill_n(out[0], row.width(), *settings.roughness);
  const float* roughness = settings.roughness ? out[0] : row.values(kPaintedRoughnessPlane);
  HWY_DYNAMIC_DISPATCH(fourth_powers)(roughness, row.width(), out[0]);
}

void make_roughness(const PlaneRow& row, const MapSettings& /*settings*/, const Rows<float>& out) {
  HWY_DYNAMIC_DISPATCH(widen)(row, row.values(kSlopeVariancePlane), out[0]);
}

}  // namespace

Map slope_variance_map() { return {.plane = kSlopeVariancePlane, .make = make_variances, .is_ingredient = true}; }

Map roughness_map() {
  return {.plane = kRoughnessPlane, .needs = {&kSlopeVariancePlane, &kLocalNormalPlane}, .make = make_roughness};
}

}  // namespace normbake
#endif
