#include "core/blocks/bc3_colors.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/blocks/bc3_colors.cpp"
#include <hwy/foreach_target.h>

#include "core/blocks/ramp_fit-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

/// From an 8-bit code to a 6-bit one, not yet rounded.
HWY_INLINE FloatVector narrowed(FloatVector code) { return hn::Mul(code, hn::Set(Floats(), 63.0F / 255)); }

/// From a 6-bit code to an 8-bit one, as decoders do it: the top two bits are repeated below.
HWY_INLINE FloatVector widened(FloatVector code) {
  const Floats f;
  return hn::Add(hn::Mul(code, hn::Set(f, 4)), hn::Floor(hn::Mul(code, hn::Set(f, 1.0F / 16))));
}

struct GreenRamp {
  static constexpr float kSteps = 3;

  static HWY_INLINE void snap(FloatVector& low, FloatVector& high) {
    const auto low_code = hn::Round(clamped(narrowed(low), 0, 62));
    const auto high_code = hn::Round(clamped(narrowed(high), 0, 63));
    low = widened(low_code);
    high = widened(hn::Max(high_code, hn::Add(low_code, hn::Set(Floats(), 1))));
  }
};

/// The 5:6:5 colour of an end that `GreenRamp` has snapped.
HWY_INLINE hn::Vec<Ints> color_of(FloatVector end) {
  constexpr int kFullRed = 0xf800;
  const auto green = hn::ShiftRight<2>(hn::NearestInt(end));
  return hn::Or(hn::ShiftLeft<5>(green), hn::Set(Ints(), kFullRed));
}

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
  fit_ends<GreenRamp>(texels, least, most, best_low, best_high, best_error);
  // The ends are so coarse that a gentle block often lies best on the inner steps between ends outside it.
  constexpr std::array<std::array<float, 2>, 3> kOutsets{{{0, 0}, {1, 0}, {0, 1}}};
  for (const auto& [below, above] : kOutsets) {
    auto low = widened(hn::Sub(hn::Floor(narrowed(least)), hn::Set(f, below)));
    auto high = widened(hn::Add(hn::Ceil(narrowed(most)), hn::Set(f, above)));
    try_ends<GreenRamp>(texels, low, high, best_low, best_high, best_error);
  }

  // The larger colour goes first, since some old GPUs take the other order for BC1's three steps and black.
  std::array<int32_t, kMaxFloatLanes> ends{};
  hn::StoreU(hn::Or(color_of(best_high), hn::ShiftLeft<16>(color_of(best_low))), d, ends.data());
  const auto steps_per_code = hn::Div(hn::Set(f, GreenRamp::kSteps), hn::Sub(best_high, best_low));
  auto bits = hn::Zero(d);
  for (int k = 15; k >= 0; --k) {
    const auto step = nearest_step<GreenRamp>(hn::Sub(texel(texels, k), best_low), steps_per_code);
    bits = hn::Or(hn::ShiftLeft<2>(bits), index_of_step<GreenRamp>(step));
  }
  std::array<int32_t, kMaxFloatLanes> indices{};
  hn::StoreU(bits, d, indices.data());
  for (int block = 0; block < count; ++block, out += stride) {
    const std::array words{ends[block], indices[block]};
    std::memcpy(out, words.data(), sizeof words);
  }
}

void encode_green_row(const BlockRows& rows, int blocks, std::byte* out, size_t stride) {
  encode_by_vectors<Floats, encode_lanes>(rows, blocks, out, stride);
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {
namespace {

/// Where a channel lies in a 5:6:5 colour.
struct ColorField {
  unsigned shift;
  unsigned bits;

  /// In 0..1, after widening to eight bits by repeating the top ones.
  [[nodiscard]] float value_in(uint32_t color) const {
    const uint32_t code = (color >> shift) & ((1U << bits) - 1);
    const uint32_t top = code << (8 - bits);
    return static_cast<float>(top | (top >> bits)) / 255;
  }
};

}  // namespace

HWY_EXPORT(encode_green_row);

void encode_bc3_green(const BlockRows& green, int blocks, std::byte* out, size_t stride) {
  HWY_DYNAMIC_DISPATCH(encode_green_row)(green, blocks, out, stride);
}

std::array<BlockValues, 3> decode_bc3_colors(const std::byte* half_block) {
  constexpr std::array<ColorField, 3> kFields{{{11, 5}, {5, 6}, {0, 5}}};
  std::array<uint32_t, 2> words{};
  std::memcpy(words.data(), half_block, sizeof words);
  const auto [ends, indices] = words;
  std::array<BlockValues, 3> colors{};
  for (size_t channel = 0; channel < colors.size(); ++channel) {
    const float first = kFields[channel].value_in(ends);
    const float second = kFields[channel].value_in(ends >> 16U);
    const float step = (second - first) / 3;
    const std::array palette{first, second, first + step, second - step};
    for (size_t index = 0; index < 16; ++index) colors[channel][index] = palette[(indices >> (2 * index)) & 3U];
  }
  return colors;
}

}  // namespace normbake
#endif
