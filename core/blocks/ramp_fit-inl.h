// The BC formats store a channel as two ends, and for each texel one of some evenly spaced steps between them.
// This finds the ends with the least squared error. All values are in 8-bit codes, 0..255.
//
// A `Ramp` says what a format can store:
//   kSteps            from the low end to the high one
//   snap(low, high)   moves the ends to the nearest that it can store, with `high` above `low`
#if defined(NORMBAKE_CORE_BLOCKS_RAMP_FIT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NORMBAKE_CORE_BLOCKS_RAMP_FIT_INL_H
#undef NORMBAKE_CORE_BLOCKS_RAMP_FIT_INL_H
#else
#define NORMBAKE_CORE_BLOCKS_RAMP_FIT_INL_H
#endif

#include "core/blocks/texels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {

/// Texel by lane.
using Texels = std::array<std::array<float, kMaxFloatLanes>, 16>;

HWY_INLINE FloatVector texel(const Texels& texels, size_t index) { return hn::LoadU(Floats(), texels[index].data()); }

/// Takes `count` blocks (at most a vector's worth) from `first` on, and finds the least and the largest value of each.
HWY_INLINE void load_texels(const BlockRows& rows, int first, int count, Texels& texels, FloatVector& least,
                            FloatVector& most) {
  const Floats f;
  least = hn::Set(f, 255);
  most = hn::Zero(f);
  visit_texels(rows, first, count, [&](size_t index, FloatVector values) HWY_ATTR {
    const auto codes = hn::Mul(values, hn::Set(f, 255));
    hn::StoreU(codes, f, texels[index].data());
    least = hn::Min(least, codes);
    most = hn::Max(most, codes);
  });
}

/// The step, from 0 at the low end, that is nearest to a value `above_low` over the low end.
template <class Ramp>
HWY_INLINE FloatVector nearest_step(FloatVector above_low, FloatVector steps_per_code) {
  return hn::Round(clamped(hn::Mul(above_low, steps_per_code), 0, Ramp::kSteps));
}

/// A step's number in a block. The formats number the high end 0, the low end 1, and the rest from 2 on, from high to
/// low. That is minus the step, modulo the palette's size, with 0 and 1 swapped.
template <class Ramp>
HWY_INLINE hn::Vec<Ints> index_of_step(FloatVector step) {
  const Ints d;
  const auto negated = hn::And(hn::Neg(hn::NearestInt(step)), hn::Set(d, static_cast<int>(Ramp::kSteps)));
  const auto is_an_end = hn::Lt(negated, hn::Set(d, 2));
  return hn::Xor(negated, hn::IfThenElseZero(is_an_end, hn::Set(d, 1)));
}

/// Snaps the ends and keeps them if they beat the best so far.
/// Then moves them to the least-squares line through the steps that the texels chose.
template <class Ramp>
HWY_INLINE void try_ends(const Texels& texels, FloatVector& low, FloatVector& high, FloatVector& best_low,
                         FloatVector& best_high, FloatVector& best_error) {
  const Floats f;
  const auto steps = hn::Set(f, Ramp::kSteps);
  Ramp::snap(low, high);
  const auto step = hn::Div(hn::Sub(high, low), steps);
  const auto steps_per_code = hn::Div(steps, hn::Sub(high, low));
  auto error = hn::Zero(f);
  auto sum_t = hn::Zero(f);
  auto sum_tt = hn::Zero(f);
  auto sum_r = hn::Zero(f);
  auto sum_tr = hn::Zero(f);
  for (size_t index = 0; index < texels.size(); ++index) {
    const auto above_low = hn::Sub(texel(texels, index), low);
    const auto t = nearest_step<Ramp>(above_low, steps_per_code);
    const auto residual = hn::Sub(above_low, hn::Mul(t, step));
    error = hn::Add(error, hn::Mul(residual, residual));
    sum_t = hn::Add(sum_t, t);
    sum_tt = hn::Add(sum_tt, hn::Mul(t, t));
    sum_r = hn::Add(sum_r, residual);
    sum_tr = hn::Add(sum_tr, hn::Mul(t, residual));
  }
  const auto better = hn::Lt(error, best_error);
  best_low = hn::IfThenElse(better, low, best_low);
  best_high = hn::IfThenElse(better, high, best_high);
  best_error = hn::Min(error, best_error);

  const auto count = hn::Set(f, 16);
  const auto spread = hn::Max(dot(count, sum_tt, hn::Neg(sum_t), sum_t), hn::Set(f, 1));
  const auto tilt = hn::Div(dot(count, sum_tr, hn::Neg(sum_t), sum_r), spread);
  const auto shift = hn::Div(hn::Sub(sum_r, hn::Mul(tilt, sum_t)), count);
  low = hn::Add(low, shift);
  high = hn::Add(high, hn::Add(shift, hn::Mul(tilt, steps)));
}

/// Starts the search: tries ends at `least` and `most` and a little inside them, and refines each pair once.
template <class Ramp>
HWY_INLINE void fit_ends(const Texels& texels, FloatVector least, FloatVector most, FloatVector& best_low,
                         FloatVector& best_high, FloatVector& best_error) {
  const Floats f;
  constexpr std::array<std::array<float, 2>, 4> kInsets{{{0, 0}, {0.06F, 0}, {0, 0.06F}, {0.05F, 0.05F}}};
  best_low = least;
  best_high = most;
  best_error = hn::Set(f, 1e30F);
  const auto range = hn::Sub(most, least);
  for (const auto& [low_inset, high_inset] : kInsets) {
    auto low = hn::Add(least, hn::Mul(range, hn::Set(f, low_inset)));
    auto high = hn::Sub(most, hn::Mul(range, hn::Set(f, high_inset)));
    for (int pass = 0; pass < 2; ++pass) try_ends<Ramp>(texels, low, high, best_low, best_high, best_error);
  }
}

}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
