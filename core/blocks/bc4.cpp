#include "core/blocks/bc4.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/blocks/bc4.cpp"
#include <hwy/foreach_target.h>

#include "core/blocks/ramp_fit-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

struct ByteRamp {
  static constexpr float kSteps = 7;

  static HWY_INLINE void snap(FloatVector& low, FloatVector& high) {
    low = hn::Round(clamped(low, 0, 254));
    high = hn::Max(hn::Round(clamped(high, 0, 255)), hn::Add(low, hn::Set(Floats(), 1)));
  }
};

/// Writes `count` blocks (at most a vector's worth), from `first` on.
void encode_lanes(const BlockRows& rows, int first, int count, std::byte* out, size_t stride) {
  const Floats f;
  const Ints d;
  Texels texels;
  FloatVector least;
  FloatVector most;
  load_texels(rows, first, count, texels, least, most);

  FloatVector best_low;
  FloatVector best_high;
  FloatVector best_error;
  fit_ends<ByteRamp>(texels, least, most, best_low, best_high, best_error);
  // Where the range is a code or two, rounding the ends inwards would cut it off.
  auto low = hn::Floor(least);
  auto high = hn::Ceil(most);
  try_ends<ByteRamp>(texels, low, high, best_low, best_high, best_error);

  const auto constant = hn::Eq(least, most);
  const auto steps_per_code =
      hn::IfThenZeroElse(constant, hn::Div(hn::Set(f, ByteRamp::kSteps), hn::Sub(best_high, best_low)));
  low = hn::IfThenElse(constant, hn::Round(least), best_low);
  high = hn::IfThenElse(constant, low, best_high);

  // A block is its two ends, a byte each, and then three bits for each texel. A lane holds eight texels' bits.
  using Lanes = std::array<int32_t, kMaxFloatLanes>;
  Lanes ends{};
  std::array<Lanes, 2> indices{};
  hn::StoreU(hn::Or(hn::NearestInt(high), hn::ShiftLeft<8>(hn::NearestInt(low))), d, ends.data());
  for (int half = 0; half < 2; ++half) {
    auto bits = hn::Zero(d);
    for (int k = 7; k >= 0; --k) {
      const auto step = nearest_step<ByteRamp>(hn::Sub(texel(texels, 8 * half + k), low), steps_per_code);
      bits = hn::Or(hn::ShiftLeft<3>(bits), index_of_step<ByteRamp>(step));
    }
    hn::StoreU(bits, d, indices[half].data());
  }
  for (int block = 0; block < count; ++block, out += stride) {
    const auto of_block = [&](const Lanes& field) { return static_cast<uint64_t>(field[block]); };
    const uint64_t packed = of_block(ends) | (of_block(indices[0]) << 16U) | (of_block(indices[1]) << 40U);
    std::memcpy(out, &packed, sizeof packed);
  }
}

void encode_bc4_row(const BlockRows& rows, int blocks, std::byte* out, size_t stride) {
  encode_by_vectors<Floats, encode_lanes>(rows, blocks, out, stride);
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(encode_bc4_row);

void encode_bc4(const BlockRows& rows, int blocks, std::byte* out, size_t stride) {
  HWY_DYNAMIC_DISPATCH(encode_bc4_row)(rows, blocks, out, stride);
}

BlockValues decode_bc4(const std::byte* block) {
  uint64_t bits = 0;
  std::memcpy(&bits, block, sizeof bits);
  const auto first = static_cast<float>(bits & 0xffU) / 255;
  const auto second = static_cast<float>((bits >> 8U) & 0xffU) / 255;
  // Ends in rising order mean two steps fewer, and the values 0 and 1 in their place.
  std::array<float, 8> palette{first, second, 0, 0, 0, 0, 0, 1};
  const int steps = first > second ? 7 : 5;
  for (int k = 1; k < steps; ++k) {
    palette[k + 1] = first + (second - first) * static_cast<float>(k) / static_cast<float>(steps);
  }
  BlockValues values{};
  for (size_t index = 0; index < values.size(); ++index) values[index] = palette[(bits >> (16 + 3 * index)) & 7U];
  return values;
}

}  // namespace normbake
#endif
