// The search is in 16-bit integers, which gives twice the lanes of floats. Values are in quarters of an 11-bit code.
#include "core/blocks/eac.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "core/blocks/eac_palettes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/blocks/eac.cpp"
#include <hwy/foreach_target.h>

#include "core/blocks/texels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

constexpr int kOne = 4 * kEacLargestCode;
constexpr size_t kMaxLanes = 2 * kMaxFloatLanes;
using Shorts = hn::CappedTag<int16_t, kMaxLanes>;
using ShortVector = hn::Vec<Shorts>;
using Lanes = std::array<int16_t, kMaxLanes>;
/// Texel by lane.
using Texels = std::array<Lanes, 16>;

HWY_INLINE ShortVector all(int value) { return hn::Set(Shorts(), static_cast<int16_t>(value)); }
HWY_INLINE ShortVector load(const Lanes& values) { return hn::LoadU(Shorts(), values.data()); }
HWY_INLINE void store(ShortVector v, Lanes& values) { hn::StoreU(v, Shorts(), values.data()); }
HWY_INLINE ShortVector within(ShortVector v, int lowest, int highest) {
  return hn::Min(hn::Max(v, all(lowest)), all(highest));
}

/// The eight values of each lane's block: they lie four distances to either side of a centre.
struct Palette {
  Lanes header;  ///< the block's first 16 bits
  Lanes centre;
  std::array<Lanes, 4> distances;
};

HWY_INLINE ShortVector scale_of(ShortVector multiplier) { return hn::Max(hn::ShiftLeft<3>(multiplier), all(1)); }

/// `modifier(k)` gives the table's k-th modifier of `kEacModifiers`.
template <class Modifier>
HWY_INLINE void set_palette(ShortVector base, ShortVector multiplier, ShortVector table, const Modifier& modifier,
                            Palette& palette) {
  store(hn::Or(hn::ShiftLeft<8>(base), hn::Or(hn::ShiftLeft<4>(multiplier), table)), palette.header);
  // The centre lies at a modifier of -1/2.
  const auto half_scale = hn::ShiftLeft<1>(scale_of(multiplier));
  store(hn::Sub(hn::Add(hn::ShiftLeft<5>(base), all(16)), half_scale), palette.centre);
  for (size_t k = 0; k < palette.distances.size(); ++k) {
    store(hn::Mul(half_scale, hn::Add(hn::ShiftLeft<1>(modifier(k)), all(1))), palette.distances[k]);
  }
}

/// The palette that a trial lays over the values from `low` to `high`.
HWY_INLINE void lay_palette(const EacTrial& trial, ShortVector low, ShortVector high, Palette& palette) {
  const auto middle = hn::ShiftRight<1>(hn::Add(low, high));
  const auto range = hn::Sub(high, low);
  const int range_per_multiplier = 32 * trial.span;
  const auto nearest = hn::MulHigh(hn::Add(range, all(range_per_multiplier / 2)), all(65536 / range_per_multiplier));
  const auto is_narrow = hn::Lt(range, all(range_per_multiplier / 4));
  const auto whole_multiplier = within(nearest, 1, 15);
  const auto multiplier = hn::IfThenZeroElse(is_narrow, whole_multiplier);

  const auto centre = hn::Add(middle, hn::Mul(whole_multiplier, all(16 * trial.shift)));
  const auto base = within(hn::ShiftRight<5>(hn::Add(centre, hn::ShiftLeft<1>(scale_of(multiplier)))), 0, 255);
  const auto modifier = [&](size_t k) HWY_ATTR { return all(kEacModifiers[trial.table][k]); };
  set_palette(base, multiplier, all(trial.table), modifier, palette);
}

HWY_INLINE ShortVector multiplier_in(ShortVector header) { return hn::And(hn::ShiftRight<4>(header), all(15)); }

/// The palette of a block's first 16 bits, with the base moved by `shift`.
HWY_INLINE void unpack_palette(ShortVector header, ShortVector shift, Palette& palette) {
  const auto base = hn::And(hn::ShiftRight<8>(header), all(255));
  const auto table = hn::And(header, all(15));
  const auto modifier = [&](size_t k) HWY_ATTR {
    auto found = all(0);
    for (int number = 0; number < std::ssize(kEacModifiers); ++number) {
      found = hn::IfThenElse(hn::Eq(table, all(number)), all(kEacModifiers[number][k]), found);
    }
    return found;
  };
  set_palette(within(hn::Add(base, shift), 0, 255), multiplier_in(header), table, modifier, palette);
}

HWY_INLINE void keep_if_better(const Palette& palette, ShortVector error, ShortVector& best_header,
                               ShortVector& best_error) {
  best_header = hn::IfThenElse(hn::Lt(error, best_error), load(palette.header), best_header);
  best_error = hn::Min(error, best_error);
}

/// Keeps the palette if its absolute errors have a smaller sum than the best so far. For speed, it ignores clamping.
HWY_INLINE void try_palette(const Texels& texels, const Palette& palette, ShortVector& best_header,
                            ShortVector& best_error) {
  const auto centre = load(palette.centre);
  const auto first = load(palette.distances[0]);
  const auto second = load(palette.distances[1]);
  const auto third = load(palette.distances[2]);
  const auto fourth = load(palette.distances[3]);
  auto error = all(0);
  for (const Lanes& texel : texels) {
    const auto distance = hn::Abs(hn::Sub(load(texel), centre));
    // How far the texel lies inside each pair of entries; outside, that is minus the way to the nearer of the two.
    const auto in_inner_pair = hn::Min(hn::Sub(distance, first), hn::Sub(second, distance));
    const auto in_outer_pair = hn::Min(hn::Sub(distance, third), hn::Sub(fourth, distance));
    error = hn::SaturatedAdd(error, hn::Abs(hn::Max(in_inner_pair, in_outer_pair)));
  }
  keep_if_better(palette, error, best_header, best_error);
}

/// The number, 0 to 7, of the modifier that comes nearest to a texel, once decoders have clamped the entries.
HWY_INLINE ShortVector nearest_modifier(ShortVector texel, const Palette& palette, ShortVector& error) {
  auto nearest = all(0);
  error = all(INT16_MAX);
  for (int number = 0; number < 8; ++number) {
    const auto distance = load(palette.distances[number % 4]);
    const auto unclamped = hn::Add(load(palette.centre), number < 4 ? hn::Neg(distance) : distance);
    const auto its_error = hn::Abs(hn::Sub(texel, within(unclamped, 0, kOne)));
    nearest = hn::IfThenElse(hn::Lt(its_error, error), all(number), nearest);
    error = hn::Min(error, its_error);
  }
  return nearest;
}

HWY_INLINE ShortVector clamped_error(const Texels& texels, const Palette& palette) {
  auto sum = all(0);
  for (const Lanes& texel : texels) {
    ShortVector error;
    nearest_modifier(load(texel), palette, error);
    sum = hn::SaturatedAdd(sum, error);
  }
  return sum;
}

/// For blocks that reach 0 or 1, as masks and occlusion do: a palette that reaches further has that value exactly.
void try_overshooting(const Texels& texels, ShortVector least, ShortVector most, ShortVector& best_header) {
  constexpr size_t kTrials = 8;
  const auto reaches_zero = hn::Eq(least, all(0));
  const auto reaches_one = hn::Eq(most, all(kOne));
  const auto reaches_either = hn::Or(reaches_zero, reaches_one);
  if (hn::AllFalse(Shorts(), reaches_either)) return;

  const auto margin = hn::ShiftRight<3>(hn::Sub(most, least));
  const auto low = hn::Sub(least, hn::IfThenElseZero(reaches_zero, margin));
  const auto high = hn::Add(most, hn::IfThenElseZero(reaches_one, margin));
  Palette palette;
  unpack_palette(best_header, all(0), palette);
  auto best_error = hn::IfThenElseZero(reaches_either, clamped_error(texels, palette));  // others cannot be beaten
  for (const EacTrial& trial : std::span(kEacTrials).first(kTrials)) {
    lay_palette(trial, low, high, palette);
    keep_if_better(palette, clamped_error(texels, palette), best_header, best_error);
  }
}

HWY_INLINE void find_palette(const Texels& texels, Palette& palette) {
  auto least = load(texels[0]);
  auto most = least;
  for (const Lanes& texel : texels) {
    least = hn::Min(least, load(texel));
    most = hn::Max(most, load(texel));
  }
  auto best_header = all(0);
  auto best_error = all(INT16_MAX);
  for (const EacTrial& trial : kEacTrials) {
    lay_palette(trial, least, most, palette);
    try_palette(texels, palette, best_header, best_error);
  }

  // The winner is moved up and down by about a third of its scale, and then by the least that a base can move.
  const auto third_of_scale = hn::MulHigh(hn::Add(multiplier_in(best_header), all(2)), all(65536 / 3));
  for (const int most_bases : {5, 1}) {
    const auto start = best_header;
    const auto shift = within(third_of_scale, 1, most_bases);
    for (const int sign : {1, -1}) {
      unpack_palette(start, hn::Mul(shift, all(sign)), palette);
      try_palette(texels, palette, best_header, best_error);
    }
  }
  try_overshooting(texels, least, most, best_header);
  unpack_palette(best_header, all(0), palette);
}

/// Writes `count` blocks (at most a vector's worth), from `first` on.
void encode_lanes(const BlockRows& rows, int first, int count, std::byte* out, size_t stride) {
  const hn::Rebind<int16_t, Floats> narrow;
  Texels texels{};
  for (int lane = 0; lane < count; lane += lanes(Floats())) {
    visit_texels(rows, first + lane, count - lane, [&](size_t index, FloatVector values) HWY_ATTR {
      const auto quarters = hn::Mul(clamped(values, 0, 1), hn::Set(Floats(), kOne));
      hn::StoreU(hn::DemoteTo(narrow, hn::NearestInt(quarters)), narrow, &texels[index][lane]);
    });
  }
  Palette palette;
  find_palette(texels, palette);

  // After its header, a block has three bits for each texel, column by column. It is big-endian.
  std::array<Lanes, 4> columns;
  for (size_t x = 0; x < 4; ++x) {
    auto bits = all(0);
    for (size_t y = 0; y < 4; ++y) {
      ShortVector error;
      bits = hn::Or(hn::ShiftLeft<3>(bits), nearest_modifier(load(texels[4 * y + x]), palette, error));
    }
    store(bits, columns[x]);
  }
  for (int block = 0; block < count; ++block, out += stride) {
    uint64_t packed = static_cast<uint16_t>(palette.header[block]);
    for (const Lanes& column : columns) packed = (packed << 12U) | static_cast<uint16_t>(column[block]);
    packed = __builtin_bswap64(packed);
    std::memcpy(out, &packed, sizeof packed);
  }
}

void encode_eac_row(const BlockRows& rows, int blocks, std::byte* out, size_t stride) {
  encode_by_vectors<Shorts, encode_lanes>(rows, blocks, out, stride);
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(encode_eac_row);

void encode_eac(const BlockRows& rows, int blocks, std::byte* out, size_t stride) {
  HWY_DYNAMIC_DISPATCH(encode_eac_row)(rows, blocks, out, stride);
}

BlockValues decode_eac(const std::byte* block) {
  uint64_t bits = 0;
  std::memcpy(&bits, block, sizeof bits);
  bits = __builtin_bswap64(bits);
  const auto base = static_cast<int>(bits >> 56U);
  const auto multiplier = static_cast<int>((bits >> 52U) & 15U);
  const std::array<int16_t, 4>& modifiers = kEacModifiers[(bits >> 48U) & 15U];
  const auto value_of = [&](int modifier) {
    const int code = 8 * base + 4 + std::max(8 * multiplier, 1) * modifier;
    return static_cast<float>(std::clamp(code, 0, kEacLargestCode)) / kEacLargestCode;
  };
  std::array<float, 8> palette{};
  for (size_t k = 0; k < modifiers.size(); ++k) {
    palette[k] = value_of(-1 - modifiers[k]);
    palette[k + 4] = value_of(modifiers[k]);
  }
  BlockValues values{};
  for (size_t x = 0; x < 4; ++x) {
    for (size_t y = 0; y < 4; ++y) values[4 * y + x] = palette[(bits >> (45 - 3 * (4 * x + y))) & 7U];
  }
  return values;
}

}  // namespace normbake
#endif
