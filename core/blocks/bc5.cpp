// Each lane encodes one block, so the search has no branches.
#include "core/blocks/bc5.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/blocks/bc5.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

constexpr size_t kMaxLanes = kRowSlack / 4;
constexpr float kSteps = 7;

/// Texel by lane, in codes (0..255).
using Texels = std::array<std::array<float, kMaxLanes>, 16>;

HWY_INLINE FloatVector texel(const Texels& texels, size_t index) { return hn::LoadU(Floats(), texels[index].data()); }

HWY_INLINE FloatVector clamped(FloatVector v, float lowest, float highest) {
  return hn::Min(hn::Max(v, hn::Set(Floats(), lowest)), hn::Set(Floats(), highest));
}

/// The palette entry, 0 to 7 from the low end, that is nearest to a value `above_low` over the low end.
HWY_INLINE FloatVector nearest_step(FloatVector above_low, FloatVector steps_per_code) {
  return hn::Round(clamped(hn::Mul(above_low, steps_per_code), 0, kSteps));
}

/// Rounds the ends to codes and keeps them if they beat the best so far.
/// Then moves them to the least-squares line through the entries that the texels chose.
HWY_INLINE void try_ends(const Texels& texels, FloatVector& low, FloatVector& high, FloatVector& best_low,
                         FloatVector& best_high, FloatVector& best_error) {
  const Floats f;
  low = hn::Round(clamped(low, 0, 254));
  high = hn::Max(hn::Round(clamped(high, 0, 255)), hn::Add(low, hn::Set(f, 1)));
  const auto step = hn::Div(hn::Sub(high, low), hn::Set(f, kSteps));
  const auto steps_per_code = hn::Div(hn::Set(f, kSteps), hn::Sub(high, low));
  auto error = hn::Zero(f);
  auto sum_t = hn::Zero(f);
  auto sum_tt = hn::Zero(f);
  auto sum_r = hn::Zero(f);
  auto sum_tr = hn::Zero(f);
  for (size_t index = 0; index < texels.size(); ++index) {
    const auto above_low = hn::Sub(texel(texels, index), low);
    const auto t = nearest_step(above_low, steps_per_code);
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
  high = hn::Add(high, hn::Add(shift, hn::Mul(tilt, hn::Set(f, kSteps))));
}

/// A palette entry's number in a block. The format numbers the high end 0, the low end 1, and the rest 2 to 7 from
/// high to low. That is minus the step, modulo 8, with 0 and 1 swapped.
HWY_INLINE hn::Vec<Ints> index_of_step(FloatVector step) {
  const Ints d;
  const auto negated = hn::And(hn::Neg(hn::NearestInt(step)), hn::Set(d, 7));
  const auto is_an_end = hn::Lt(negated, hn::Set(d, 2));
  return hn::Xor(negated, hn::IfThenElseZero(is_an_end, hn::Set(d, 1)));
}

/// Writes one channel of `blocks` blocks (at most a vector's worth), starting at texel column `x`.
void encode_channel(const BlockRows& rows, int x, int blocks, std::byte* out) {
  const Floats f;
  const Ints d;
  Texels texels;
  auto least = hn::Set(f, 255);
  auto most = hn::Zero(f);
  for (size_t row = 0; row < rows.size(); ++row) {
    const auto keep = [&](size_t column, FloatVector values) HWY_ATTR {
      const auto codes = hn::Mul(hn::IfThenElseZero(hn::FirstN(f, blocks), values), hn::Set(f, 255));
      hn::StoreU(codes, f, texels[4 * row + column].data());
      least = hn::Min(least, codes);
      most = hn::Max(most, codes);
    };
    FloatVector v0;
    FloatVector v1;
    FloatVector v2;
    FloatVector v3;
    hn::LoadInterleaved4(f, rows[row] + x, v0, v1, v2, v3);
    keep(0, v0);
    keep(1, v1);
    keep(2, v2);
    keep(3, v3);
  }

  // Each start moves the ends in or out by a share of the range; each is then refined once.
  constexpr std::array<std::array<float, 2>, 4> kInsets{{{0, 0}, {0.06F, 0}, {0, 0.06F}, {0.05F, 0.05F}}};
  auto best_low = least;
  auto best_high = most;
  auto best_error = hn::Set(f, 1e30F);
  const auto range = hn::Sub(most, least);
  for (const auto& [low_inset, high_inset] : kInsets) {
    auto low = hn::Add(least, hn::Mul(range, hn::Set(f, low_inset)));
    auto high = hn::Sub(most, hn::Mul(range, hn::Set(f, high_inset)));
    for (int pass = 0; pass < 2; ++pass) try_ends(texels, low, high, best_low, best_high, best_error);
  }
  // Where the range is a code or two, rounding the ends inwards would cut it off.
  auto low = hn::Floor(least);
  auto high = hn::Ceil(most);
  try_ends(texels, low, high, best_low, best_high, best_error);

  const auto constant = hn::Eq(least, most);
  const auto steps_per_code = hn::IfThenZeroElse(constant, hn::Div(hn::Set(f, kSteps), hn::Sub(best_high, best_low)));
  low = hn::IfThenElse(constant, hn::Round(least), best_low);
  high = hn::IfThenElse(constant, low, best_high);

  // A block is its two ends, a byte each, and then three bits for each texel. A lane holds eight texels' bits.
  using Lanes = std::array<int32_t, kMaxLanes>;
  Lanes ends{};
  std::array<Lanes, 2> indices{};
  hn::StoreU(hn::Or(hn::NearestInt(high), hn::ShiftLeft<8>(hn::NearestInt(low))), d, ends.data());
  for (int half = 0; half < 2; ++half) {
    auto bits = hn::Zero(d);
    for (int k = 7; k >= 0; --k) {
      const auto step = nearest_step(hn::Sub(texel(texels, 8 * half + k), low), steps_per_code);
      bits = hn::Or(hn::ShiftLeft<3>(bits), index_of_step(step));
    }
    hn::StoreU(bits, d, indices[half].data());
  }
  for (int block = 0; block < blocks; ++block, out += kBc5BlockBytes) {
    const auto of_block = [&](const Lanes& field) { return static_cast<uint64_t>(field[block]); };
    const uint64_t packed = of_block(ends) | (of_block(indices[0]) << 16U) | (of_block(indices[1]) << 40U);
    std::memcpy(out, &packed, sizeof packed);
  }
}

void encode_blocks(const BlockRows& red, const BlockRows& green, int blocks, std::byte* out) {
  for (int first = 0; first < blocks; first += lanes(Floats())) {
    const int count = std::min(lanes(Floats()), blocks - first);
    std::byte* block = out + static_cast<size_t>(first) * kBc5BlockBytes;
    encode_channel(red, 4 * first, count, block);
    encode_channel(green, 4 * first, count, block + kBc4BlockBytes);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(encode_blocks);

void encode_bc5(const BlockRows& red, const BlockRows& green, int blocks, std::byte* out) {
  HWY_DYNAMIC_DISPATCH(encode_blocks)(red, green, blocks, out);
}

std::array<float, 16> decode_bc5_channel(const std::byte* bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, bytes, sizeof bits);
  const auto first = static_cast<float>(bits & 0xffU) / 255;
  const auto second = static_cast<float>((bits >> 8U) & 0xffU) / 255;
  // Ends in rising order mean two steps fewer, and the values 0 and 1 in their place.
  std::array<float, 8> palette{first, second, 0, 0, 0, 0, 0, 1};
  const int steps = first > second ? 7 : 5;
  for (int k = 1; k < steps; ++k) {
    palette[k + 1] = first + (second - first) * static_cast<float>(k) / static_cast<float>(steps);
  }
  std::array<float, 16> values{};
  for (size_t index = 0; index < values.size(); ++index) values[index] = palette[(bits >> (16 + 3 * index)) & 7U];
  return values;
}

}  // namespace normbake
#endif
