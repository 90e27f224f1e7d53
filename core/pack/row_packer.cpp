#include "core/pack/row_packer.h"

#include <algorithm>
#include <limits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/pack/row_packer.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

#ifndef NORMBAKE_ROW_PACKER_TYPES
#define NORMBAKE_ROW_PACKER_TYPES
namespace normbake {
namespace {

/// A channel stores `values[i] * gain + bias`, rounded.
struct Channel {
  const float* values;
  float gain;
  float bias;
};

using Channels = std::array<Channel, 4>;

/// What becomes of values that a channel cannot store as they are: see `PackedChannel`.
struct Limits {
  float lowest;
  float highest;
  bool clamped;
  float for_nan;
};

}  // namespace
}  // namespace normbake
#endif

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

HWY_INLINE FloatVector load_channel(const Channel& channel, int i) {
  const Floats f;
  return hn::Add(hn::Mul(hn::LoadU(f, channel.values + i), hn::Set(f, channel.gain)), hn::Set(f, channel.bias));
}

struct ToFloat {
  using Sample = float;
  static HWY_INLINE FloatVector convert(FloatVector v) { return v; }
};

template <class T>
struct ToInteger {
  using Sample = T;
  static HWY_INLINE hn::Vec<hn::Rebind<T, Floats>> convert(FloatVector v) {
    return hn::DemoteTo(hn::Rebind<T, Floats>(), hn::NearestInt(v));
  }
};

struct ToBigEndian {
  using Sample = uint16_t;
  static HWY_INLINE hn::Vec<hn::Rebind<uint16_t, Floats>> convert(FloatVector v) {
    const auto code = ToInteger<uint16_t>::convert(v);
    return hn::Or(hn::ShiftLeft<8>(code), hn::ShiftRight<8>(code));
  }
};

/// In integer arithmetic, because Highway's own conversion truncates on some targets and rounds on others.
/// NaN saturates to 0xffff, which is a NaN too.
struct ToHalf {
  using Sample = uint16_t;
  static HWY_INLINE hn::Vec<hn::Rebind<uint16_t, Floats>> convert(FloatVector v) {
    const Floats f;
    const Ints d;
    constexpr int kDroppedBits = 13;            // a float has 23 bits of mantissa, and a half 10
    constexpr int kBiasDifference = 112 << 23;  // the exponents' biases are 127 and 15
    constexpr int kJustUnderATie = 0xfff;       // of the dropped bits; an odd code adds the 1 that rounds a tie up
    constexpr int kSmallestNormal = 113 << 23;  // 2^-14, as a float's bits
    const auto magnitude = hn::Abs(v);
    const auto bits = hn::BitCast(d, magnitude);
    const auto odd = hn::And(hn::ShiftRight<kDroppedBits>(bits), hn::Set(d, 1));
    const auto rounded = hn::Add(hn::Add(bits, hn::Set(d, kJustUnderATie - kBiasDifference)), odd);
    const auto normal = hn::ShiftRight<kDroppedBits>(rounded);
    // Adding one half rounds a tiny value to a multiple of 2^-24, the unit of a subnormal half.
    const auto half = hn::Set(f, 0.5F);
    const auto subnormal = hn::Sub(hn::BitCast(d, hn::Add(magnitude, half)), hn::BitCast(d, half));
    const auto sign = hn::And(hn::ShiftRight<16>(hn::BitCast(d, v)), hn::Set(d, 0x8000));
    const auto code = hn::IfThenElse(hn::Lt(bits, hn::Set(d, kSmallestNormal)), subnormal, normal);
    return hn::DemoteTo(hn::Rebind<uint16_t, Floats>(), hn::Or(sign, code));
  }
};

template <class Format, int kCount>
void store_channels(const Channels& given, int width, std::byte* bytes) {
  const hn::Rebind<typename Format::Sample, Floats> d;
  const Channels channels = given;  // a copy, which the stores cannot alias
  auto* out = reinterpret_cast<typename Format::Sample*>(bytes);
  for (int i = 0; i < width; i += lanes(d), out += kCount * hn::Lanes(d)) {
    const auto samples = [&](size_t k) HWY_ATTR { return Format::convert(load_channel(channels[k], i)); };
    if constexpr (kCount == 1) hn::StoreU(samples(0), d, out);
    if constexpr (kCount == 2) hn::StoreInterleaved2(samples(0), samples(1), d, out);
    if constexpr (kCount == 3) hn::StoreInterleaved3(samples(0), samples(1), samples(2), d, out);
    if constexpr (kCount == 4) hn::StoreInterleaved4(samples(0), samples(1), samples(2), samples(3), d, out);
  }
}

template <class Format>
void store_as(const Channels& channels, int count, int width, std::byte* out) {
  constexpr std::array kByCount{store_channels<Format, 1>, store_channels<Format, 2>, store_channels<Format, 3>,
                                store_channels<Format, 4>};
  kByCount[count - 1](channels, width, out);
}

void store(const Channels& channels, int count, const Packing& packing, int width, std::byte* out) {
  switch (packing.depth) {
    case Depth::u8:
      return store_as<ToInteger<uint8_t>>(channels, count, width, out);
    case Depth::u16:
      if (packing.order == SampleOrder::interleaved_big_endian)
        return store_as<ToBigEndian>(channels, count, width, out);
      return store_as<ToInteger<uint16_t>>(channels, count, width, out);
    case Depth::f16:
      return store_as<ToHalf>(channels, count, width, out);
    case Depth::f32:
      return store_as<ToFloat>(channels, count, width, out);
  }
}

void fold_octahedron(const Channels& vector, bool upper_half_only, int width, float* HWY_RESTRICT first,
                     float* HWY_RESTRICT second) {
  const Floats f;
  const auto one = hn::Set(f, 1);
  for (int i = 0; i < width; i += lanes(f)) {
    const auto x = load_channel(vector[0], i);
    const auto y = load_channel(vector[1], i);
    const auto z = load_channel(vector[2], i);
    const auto norm = hn::Add(hn::Add(hn::Abs(x), hn::Abs(y)), hn::Abs(z));
    const auto p = hn::Div(x, norm);
    const auto q = hn::Div(y, norm);
    const auto below = hn::Lt(z, hn::Zero(f));
    const auto folded_p = hn::IfThenElse(below, hn::CopySign(hn::Sub(one, hn::Abs(q)), p), p);
    const auto folded_q = hn::IfThenElse(below, hn::CopySign(hn::Sub(one, hn::Abs(p)), q), q);
    hn::StoreU(upper_half_only ? hn::Add(p, q) : folded_p, f, first + i);
    hn::StoreU(upper_half_only ? hn::Sub(p, q) : folded_q, f, second + i);
  }
}

/// Returns false if a value lies outside the limits. `mask` may be null.
bool copy_checked(const Channel& given, const Limits& given_limits, const float* mask, int width,
                  float* HWY_RESTRICT out) {
  const Floats f;
  const Channel channel = given;
  const Limits limits = given_limits;
  const auto lowest = hn::Set(f, limits.lowest);
  const auto highest = hn::Set(f, limits.highest);
  auto outside = hn::FirstN(f, 0);
  for (int i = 0; i < width; i += lanes(f)) {
    auto value = load_channel(channel, i);
    auto missing = hn::IsNaN(value);
    if (mask != nullptr) missing = hn::Or(missing, hn::Eq(hn::LoadU(f, mask + i), hn::Zero(f)));
    if (limits.clamped) {
      value = hn::Min(hn::Max(value, hn::Zero(f)), hn::Set(f, 1));
    } else {
      const auto beyond = hn::Or(hn::Lt(value, lowest), hn::Gt(value, highest));
      outside = hn::Or(outside, hn::And(beyond, hn::FirstN(f, width - i)));
    }
    hn::StoreU(hn::IfThenElse(missing, hn::Set(f, limits.for_nan), value), f, out + i);
  }
  return hn::AllFalse(f, outside);
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(store);
HWY_EXPORT(fold_octahedron);
HWY_EXPORT(copy_checked);

namespace {

/// What a depth holds, before integers are scaled to their codes.
struct DepthRange {
  float lowest;
  float highest;
  float code_of_one;
};

DepthRange range_of(Depth depth) {
  constexpr float kRounding = 1e-6F;
  constexpr float kLargestHalf = 65504;
  constexpr float kLargestFloat = std::numeric_limits<float>::max();
  constexpr std::array<DepthRange, 4> kByDepth{{{-kRounding, 1 + kRounding, 255},
                                                {-kRounding, 1 + kRounding, 65535},
                                                {-kLargestHalf, kLargestHalf, 1},
                                                {-kLargestFloat, kLargestFloat, 1}}};
  return kByDepth[static_cast<size_t>(depth)];
}

bool needs_check(const PackedChannel& channel) {
  return channel.plane != nullptr && (!channel.plane->always_fits || channel.clamped || channel.mask != nullptr);
}

void fold_row(const OctahedralFold& fold, const PlaneRow& row, const Rows<float>& out) {
  Channels vector{};
  for (size_t k = 0; k < fold.axes.size(); ++k) {
    vector[k] = {.values = row.values(*fold.direction, fold.axes[k].axis), .gain = fold.axes[k].sign(), .bias = 0};
  }
  HWY_DYNAMIC_DISPATCH(fold_octahedron)(vector, fold.upper_half_only, row.width(), out[0], out[1]);
}

void store_in_order(Channels& channels, const Packing& packing, int width, std::byte* out) {
  const int count = packing.channel_count();
  if (packing.order == SampleOrder::interleaved || packing.order == SampleOrder::interleaved_big_endian) {
    return HWY_DYNAMIC_DISPATCH(store)(channels, count, packing, width, out);
  }
  if (packing.order == SampleOrder::by_channel_reversed) std::reverse(channels.begin(), channels.begin() + count);
  for (int k = 0; k < count; ++k) {
    HWY_DYNAMIC_DISPATCH(store)(Channels{channels[k]}, 1, packing, width, out);
    out += static_cast<size_t>(width) * depth_bytes(packing.depth);
  }
}

}  // namespace

DoesNotFit::DoesNotFit(const Plane& plane, Depth depth)
    : Error("a " + std::string(plane.name) + " lies outside " + (is_float(depth) ? "this depth's range" : "0..1")) {}

RowPacker::RowPacker(Packing packing, int max_width) : packing_(std::move(packing)), zeros_(max_width, 1) {
  if (packing_.fold) folded_ = Rows<float>(max_width, kFoldedPlane.components);
  if (std::ranges::any_of(packing_.channels, needs_check)) checked_ = Rows<float>(max_width, packing_.channel_count());
}

void RowPacker::pack(const PlaneRow& row, std::byte* out) const {
  if (packing_.fold) fold_row(*packing_.fold, row, folded_);
  const auto values_of = [&](const PackedChannel& packed) -> const float* {
    if (packed.plane == nullptr) return zeros_[0];
    if (packing_.fold && *packed.plane == kFoldedPlane) return folded_[packed.component];
    return row.values(*packed.plane, packed.component);
  };

  const DepthRange range = range_of(packing_.depth);
  Channels channels{};
  for (int k = 0; k < packing_.channel_count(); ++k) {
    const PackedChannel& packed = packing_.channels[k];
    Channel& channel = channels[k];
    channel = {.values = values_of(packed), .gain = packed.gain, .bias = packed.bias};
    if (needs_check(packed)) {
      const Limits limits{range.lowest, range.highest, packed.clamped, packed.for_nan};
      const float* mask = packed.mask != nullptr ? row.values(*packed.mask) : nullptr;
      if (!HWY_DYNAMIC_DISPATCH(copy_checked)(channel, limits, mask, row.width(), checked_[k]))
        throw DoesNotFit(*packed.plane, packing_.depth);
      channel = {.values = checked_[k], .gain = 1, .bias = 0};
    }
    channel.gain *= range.code_of_one;
    channel.bias *= range.code_of_one;
  }
  store_in_order(channels, packing_, row.width(), out);
}

}  // namespace normbake
#endif
