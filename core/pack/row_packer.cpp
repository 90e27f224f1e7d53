#include "core/pack/row_packer.h"

#include <limits>

#include "normbake/error.h"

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
struct ToHalf {
  using Sample = uint16_t;
  static HWY_INLINE hn::Vec<hn::Rebind<uint16_t, Floats>> convert(FloatVector v) {
    const Floats f;
    const Ints d;
    const auto magnitude = hn::Abs(v);
    const auto bits = hn::BitCast(d, magnitude);
    const auto odd = hn::And(hn::ShiftRight<13>(bits), hn::Set(d, 1));
    const auto normal = hn::ShiftRight<13>(hn::Add(hn::Sub(bits, hn::Set(d, (112 << 23) - 0xfff)), odd));
    // Adding one half rounds a tiny value to a multiple of 2^-24, the unit of a subnormal half.
    const auto half = hn::Set(f, 0.5F);
    const auto subnormal = hn::Sub(hn::BitCast(d, hn::Add(magnitude, half)), hn::BitCast(d, half));
    const auto sign = hn::And(hn::ShiftRight<16>(hn::BitCast(d, v)), hn::Set(d, 0x8000));
    const auto code = hn::IfThenElse(hn::Lt(bits, hn::Set(d, 113 << 23)), subnormal, normal);
    return hn::DemoteTo(hn::Rebind<uint16_t, Floats>(), hn::Or(sign, code));
  }
};

template <class Format, int kCount>
void store_channels(const Channels& given, int width, std::byte* bytes) {
  const hn::Rebind<typename Format::Sample, Floats> d;
  const Channels channels = given;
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
  const bool swapped = packing.order == SampleOrder::interleaved_big_endian;
  const std::array by_depth{store_as<ToInteger<uint8_t>>,
                            swapped ? store_as<ToBigEndian> : store_as<ToInteger<uint16_t>>, store_as<ToHalf>,
                            store_as<ToFloat>};
  by_depth[static_cast<size_t>(packing.depth)](channels, count, width, out);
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

/// Nodata becomes 0. Returns false if a height lies outside [lowest, highest].
bool map_heights(const Channel& values, float lowest, float highest, int width, float* HWY_RESTRICT out) {
  const Floats f;
  auto outside = hn::FirstN(f, 0);
  for (int i = 0; i < width; i += lanes(f)) {
    const auto height = load_channel(values, i);
    const auto beyond = hn::Or(hn::Lt(height, hn::Set(f, lowest)), hn::Gt(height, hn::Set(f, highest)));
    outside = hn::Or(outside, hn::And(beyond, hn::FirstN(f, width - i)));
    hn::StoreU(hn::IfThenZeroElse(hn::IsNaN(height), height), f, out + i);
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
HWY_EXPORT(map_heights);

namespace {

void pack_heights(const NormalRow& row, const Packing& packing, float* out) {
  constexpr float kRounding = 1e-6F;
  const float highest = packing.depth == Depth::f32   ? std::numeric_limits<float>::max()
                        : packing.depth == Depth::f16 ? 65504
                                                      : 1 + kRounding;
  const Channel values{row.value, static_cast<float>(packing.height.scale), static_cast<float>(packing.height.offset)};
  if (!HWY_DYNAMIC_DISPATCH(map_heights)(values, is_float(packing.depth) ? -highest : -kRounding, highest, row.width,
                                         out)) {
    throw Error(std::string("a height lies outside ") + (is_float(packing.depth) ? "this depth's range" : "0..1") +
                " and does not fit 'alpha: height'; write EXR or TIFF with 'depth: float'");
  }
}

}  // namespace

RowPacker::RowPacker(const Packing& packing, int max_width)
    : packing_(packing), axes_(packing.vectors.axes()), scratch_(max_width, 3) {}

void RowPacker::pack(const NormalRow& row, std::byte* out) const {
  const std::array components{row.x, row.y, row.z};
  Channels channels{};
  for (size_t k = 0; k < axes_.size(); ++k)
    channels[k] = {components[axes_[k].axis], axes_[k].negated ? -1.0F : 1.0F, 0};

  const Encoding encoding = packing_.vectors.encoding;
  if (encoding == Encoding::octahedral || encoding == Encoding::hemi_octahedral) {
    const bool upper_half_only = encoding == Encoding::hemi_octahedral;
    HWY_DYNAMIC_DISPATCH(fold_octahedron)(channels, upper_half_only, row.width, scratch_[0], scratch_[1]);
    channels[0] = {scratch_[0], 1, 0};
    channels[1] = {scratch_[1], 1, 0};
  }

  const float full = packing_.depth == Depth::u8 ? 255 : packing_.depth == Depth::u16 ? 65535 : 1;
  if (packing_.vectors.range == Range::unsigned_unit) {
    for (size_t k = 0; k < axes_.size(); ++k) channels[k] = {channels[k].values, channels[k].gain * full / 2, full / 2};
  }
  if (encoding != Encoding::xyz) channels[2] = {row.mask, 0, 0};
  if (packing_.alpha == Alpha::height) pack_heights(row, packing_, scratch_[2]);
  channels[packing_.colors] = {packing_.alpha == Alpha::height ? scratch_[2] : row.mask, full, 0};
  if (packing_.alpha == Alpha::opaque) channels[packing_.colors] = {row.mask, 0, full};

  if (packing_.order != SampleOrder::planes_reversed) {
    return HWY_DYNAMIC_DISPATCH(store)(channels, packing_.channels(), packing_, row.width, out);
  }
  for (int k = packing_.channels() - 1; k >= 0; --k) {
    HWY_DYNAMIC_DISPATCH(store)(Channels{channels[k]}, 1, packing_, row.width, out);
    out += static_cast<size_t>(row.width) * depth_bytes(packing_.depth);
  }
}

}  // namespace normbake
#endif
