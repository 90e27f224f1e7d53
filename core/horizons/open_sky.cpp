// A direction stands for an upright slice of the sky. With elevation e, a normal that has `along` in that direction
// and `z` upwards weighs the slice by (along cos e + z sin e) cos e, which is integrated in closed form.
#include "core/horizons/open_sky.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/horizons/open_sky.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

/// The square of this slope is finite, and its sine is 1.
HWY_INLINE FloatVector limited(FloatVector slope) {
  return hn::Min(hn::Max(slope, hn::Set(Floats(), -1e9F)), hn::Set(Floats(), 1e9F));
}

/// The angle of a vector whose `sine` is positive, to 0.0002, and exact as that nears 0. It need not be a unit vector.
HWY_INLINE FloatVector angle_of(FloatVector sine, FloatVector cosine) {
  const Floats f;
  constexpr float kPi = std::numbers::pi_v<float>;
  // The arctangent on -1..1 is an odd polynomial. Its last coefficient makes it pi / 4 at 1.
  constexpr std::array kArctangent{0.999215F, -0.3211819F, 0.1462766F};
  constexpr float kLast = kPi / 4 - kArctangent[0] - kArctangent[1] - kArctangent[2];
  const auto level = hn::Abs(cosine);
  const auto tangent = hn::Div(hn::Sub(level, sine), hn::Add(level, sine));  // of the angle to the diagonal
  const auto square = hn::Mul(tangent, tangent);
  auto sum = hn::Add(hn::Mul(hn::Set(f, kLast), square), hn::Set(f, kArctangent[2]));
  sum = hn::Add(hn::Mul(sum, square), hn::Set(f, kArctangent[1]));
  sum = hn::Add(hn::Mul(sum, square), hn::Set(f, kArctangent[0]));
  const auto from_upright = hn::Add(hn::Mul(sum, tangent), hn::Set(f, kPi / 4));
  return hn::Sub(hn::Set(f, kPi / 2), hn::CopySignToAbs(from_upright, cosine));
}

/// With the horizon an angle a above the tangent plane, it hides z sin² a + along (a - sin a cos a).
HWY_INLINE FloatVector hidden_by(FloatVector slope, FloatVector along, FloatVector z) {
  const Floats f;
  const auto sine = hn::Add(hn::Mul(z, slope), along);
  const auto cosine = hn::Sub(z, hn::Mul(along, slope));
  // z sine - along cosine is slope (z² + along²), and the vector's squared length is (1 + slope²) (z² + along²).
  const auto plain = hn::Div(hn::Mul(sine, slope), hn::Add(hn::Mul(slope, slope), hn::Set(f, 1)));
  const auto hidden = hn::Add(plain, hn::Mul(along, angle_of(sine, cosine)));
  return hn::IfThenElseZero(hn::Gt(sine, hn::Zero(f)), hidden);
}

HWY_INLINE FloatVector slope_at(const SkyRun& run, const Bearings& bearings, int direction, int i) {
  const float* slopes = run.horizons.slopes[direction].data() + run.first_horizon;
  return limited(
      hn::Mul(hn::LoadU(Floats(), slopes + (i - run.begin)), hn::Set(Floats(), bearings[direction].steepness)));
}

void integrate_occlusion(const SkyRun& run, const Bearings& bearings, const NormalRow& normals, float* out) {
  const Floats f;
  constexpr int kOpposite = kDirections / 2;
  const auto one = hn::Set(f, 1);
  for (int i = run.begin; i < run.end; i += lanes(f)) {
    const auto x = hn::LoadU(f, normals.x + i);
    const auto y = hn::LoadU(f, normals.y + i);
    const auto z = hn::LoadU(f, normals.z + i);
    auto hidden = hn::Zero(f);
    for (int k = 0; k < kOpposite; ++k) {
      const auto along = dot(hn::Set(f, bearings[k].east), x, hn::Set(f, bearings[k].north), y);
      const auto ahead = hidden_by(slope_at(run, bearings, k, i), along, z);
      const auto behind = hidden_by(slope_at(run, bearings, k + kOpposite, i), hn::Neg(along), z);
      hidden = hn::Add(hidden, hn::Mul(hn::Set(f, bearings[k].share), hn::Add(ahead, behind)));
    }
    const auto open = hn::Min(hn::Max(hn::Sub(one, hidden), hn::Zero(f)), one);
    hn::StoreU(hn::IfThenElse(hn::Gt(hn::LoadU(f, normals.mask + i), hn::Zero(f)), open, one), f, out + i);
  }
}

/// Above a horizon with sine s and cosine c, the weighted directions sum to along (2 - 3 s + s³) + z c³ outwards and
/// along c³ + z (1 - s³) upwards. Over a whole turn of open sky, that makes the normal.
void integrate_bent(const SkyRun& run, const Bearings& bearings, const NormalRow& normals,
                    const std::array<float*, 4>& out) {
  const Floats f;
  const auto one = hn::Set(f, 1);
  const auto two = hn::Set(f, 2);
  // Where pixels are far from square, the shares make not quite the normal of an open sky. This is what they lack.
  std::array<float, 3> lack{1, 0, 1};  // a symmetric matrix
  for (const Bearing& bearing : bearings) {
    lack[0] -= 2 * bearing.share * bearing.east * bearing.east;
    lack[1] -= 2 * bearing.share * bearing.east * bearing.north;
    lack[2] -= 2 * bearing.share * bearing.north * bearing.north;
  }
  for (int i = run.begin; i < run.end; i += lanes(f)) {
    const auto x = hn::LoadU(f, normals.x + i);
    const auto y = hn::LoadU(f, normals.y + i);
    const auto z = hn::LoadU(f, normals.z + i);
    const auto open = hn::LoadU(f, out[0] + i);
    const auto to_tangent = hn::Div(hn::Neg(one), z);
    auto east = hn::Mul(open, dot(hn::Set(f, lack[0]), x, hn::Set(f, lack[1]), y));
    auto north = hn::Mul(open, dot(hn::Set(f, lack[1]), x, hn::Set(f, lack[2]), y));
    auto up = hn::Set(f, 1e-12F);  // a shaft without any sky looks upwards
    for (int k = 0; k < kDirections; ++k) {
      const Bearing& bearing = bearings[k];
      const auto along = dot(hn::Set(f, bearing.east), x, hn::Set(f, bearing.north), y);
      const auto slope = hn::Max(slope_at(run, bearings, k, i), limited(hn::Mul(along, to_tangent)));
      const auto cosine = inverse_sqrt(hn::Add(hn::Mul(slope, slope), one));
      const auto sine = hn::Mul(slope, cosine);
      const auto cosine_cubed = hn::Mul(hn::Mul(cosine, cosine), cosine);
      const auto rest = hn::Sub(one, sine);
      const auto outwards = dot(along, hn::Mul(hn::Mul(rest, rest), hn::Add(sine, two)), z, cosine_cubed);
      const auto upwards = dot(along, cosine_cubed, z, hn::Sub(one, hn::Mul(hn::Mul(sine, sine), sine)));
      east = hn::Add(east, hn::Mul(outwards, hn::Set(f, bearing.share * bearing.east)));
      north = hn::Add(north, hn::Mul(outwards, hn::Set(f, bearing.share * bearing.north)));
      up = hn::Add(up, hn::Mul(hn::Max(upwards, hn::Zero(f)), hn::Set(f, bearing.share)));
    }
    const auto scale = inverse_sqrt(hn::Add(dot(east, east, north, north), hn::Mul(up, up)));
    const auto valid = hn::Gt(hn::LoadU(f, normals.mask + i), hn::Zero(f));
    hn::StoreU(hn::IfThenElseZero(valid, hn::Mul(east, scale)), f, out[1] + i);
    hn::StoreU(hn::IfThenElseZero(valid, hn::Mul(north, scale)), f, out[2] + i);
    hn::StoreU(hn::IfThenElse(valid, hn::Mul(up, scale), one), f, out[3] + i);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(integrate_occlusion);
HWY_EXPORT(integrate_bent);

Bearings bearings_on(const GroundScale& ground, double height_unit) {
  static const auto directions = [] {
    std::array<Direction, kDirections / 2> half{};
    for (int k = 0; k < std::ssize(half); ++k) half[k] = Direction::number(k);
    return half;
  }();
  // The scale turns gradients into those on the ground, so its inverse transpose does that for steps.
  const double determinant =
      ground.east_from_right * ground.north_from_up - ground.east_from_up * ground.north_from_right;
  std::array<double, directions.size()> turns{};
  double half_turn = 0;
  Bearings bearings{};
  for (size_t k = 0; k < directions.size(); ++k) {
    const double right = directions[k].x;
    const double up = -directions[k].y;
    const double east = ground.north_from_up * right - ground.north_from_right * up;
    const double north = ground.east_from_right * up - ground.east_from_up * right;
    const double scale = std::copysign(1 / std::sqrt(std::max(east * east + north * north, 1e-300)), determinant);
    bearings[k] = {.east = static_cast<float>(east * scale),
                   .north = static_cast<float>(north * scale),
                   .steepness = static_cast<float>(std::min(height_unit * determinant * scale, 1e18)),
                   .share = 0};
    // A direction turns faster on the ground where its step is short.
    turns[k] = scale * scale;
    half_turn += turns[k];
  }
  for (size_t k = 0; k < directions.size(); ++k) {
    Bearing& ahead = bearings[k];
    ahead.share = static_cast<float>(turns[k] / (2 * half_turn));
    bearings[k + directions.size()] = {-ahead.east, -ahead.north, ahead.steepness, ahead.share};
  }
  return bearings;
}

void integrate_sky(const SkyRun& run, const Bearings& bearings, const NormalRow& normals,
                   const std::array<float*, 4>& out) {
  HWY_DYNAMIC_DISPATCH(integrate_occlusion)(run, bearings, normals, out[0]);
  if (out[1] != nullptr) HWY_DYNAMIC_DISPATCH(integrate_bent)(run, bearings, normals, out);
}

}  // namespace normbake
#endif
