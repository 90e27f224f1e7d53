// Plain loops, compiled once for each SIMD target: the compiler vectorises them for every sample type.
#include "core/samples.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/samples.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

struct Half {
  uint16_t bits;
};

template <class T>
HWY_INLINE double widen(T sample) {
  return static_cast<double>(sample);
}

HWY_INLINE double widen(Half sample) {
  const uint32_t magnitude = sample.bits & 0x7fffU;
  const float value = std::bit_cast<float>(magnitude << 13U) * 0x1p112F;
  if (magnitude >= 0x7c00U) return kNodata;
  return (sample.bits & 0x8000U) != 0 ? -value : value;
}

template <class T>
HWY_INLINE void void_clear_pixels(const T* HWY_RESTRICT alpha, const SampleRecipe& recipe, double* HWY_RESTRICT out,
                                  size_t count) {
  const auto step = static_cast<size_t>(recipe.channels);
  if (!recipe.backdrop) {
    for (size_t i = 0; i < count; ++i) out[i] = widen(alpha[i * step]) == 0 ? kNodata : out[i];
    return;
  }
  const auto [first, second] = *recipe.backdrop;
  for (size_t i = 0; i < count; ++i) {
    double if_clear = out[i];
    if_clear = if_clear == first ? kNodata : if_clear;
    if_clear = if_clear == second ? kNodata : if_clear;
    out[i] = widen(alpha[i * step]) == 0 ? if_clear : out[i];
  }
}

template <class T>
void mix_channels(const std::byte* pixels, const SampleRecipe& recipe, double* HWY_RESTRICT out, size_t count) {
  const T* HWY_RESTRICT in = reinterpret_cast<const T*>(pixels);
  const auto step = static_cast<size_t>(recipe.channels);
  const T* red = in + recipe.picks[0];
  const T* green = in + recipe.picks[1];
  const T* blue = in + recipe.picks[2];
  if (step == 1) {
    for (size_t i = 0; i < count; ++i) out[i] = widen(in[i]);
  } else if (recipe.mix == ChannelMix::single && step == 3) {  // only a constant step is vectorised well
    for (size_t i = 0; i < count; ++i) out[i] = widen(red[i * 3]);
  } else if (recipe.mix == ChannelMix::single) {
    for (size_t i = 0; i < count; ++i) out[i] = widen(red[i * step]);
  } else if (recipe.mix == ChannelMix::luma) {
    for (size_t i = 0; i < count; ++i) {
      const double g = widen(green[i * step]);
      out[i] = g + 0.2126 * (widen(red[i * step]) - g) + 0.0722 * (widen(blue[i * step]) - g);
    }
  } else if (recipe.mix == ChannelMix::brightest) {
    for (size_t i = 0; i < count; ++i) {
      out[i] = std::max(widen(red[i * step]), std::max(widen(green[i * step]), widen(blue[i * step])));
    }
  } else if (recipe.mix == ChannelMix::two_bytes) {
    for (size_t i = 0; i < count; ++i) out[i] = 256 * widen(red[i * step]) + widen(green[i * step]);
  } else {
    for (size_t i = 0; i < count; ++i) {
      out[i] = 65536 * widen(red[i * step]) + 256 * widen(green[i * step]) + widen(blue[i * step]);
    }
  }
  if (recipe.nodata_channel >= 0) void_clear_pixels(in + recipe.nodata_channel, recipe, out, count);
}

void apply_map(ValueMap map, double* HWY_RESTRICT values, size_t count) {
  for (size_t i = 0; i < count; ++i) values[i] = values[i] * map.scale + map.offset;
}

void convert(const std::byte* pixels, const SampleRecipe& recipe, double* HWY_RESTRICT out, size_t count) {
  constexpr std::array kMixers{mix_channels<uint8_t>, mix_channels<int8_t>,   mix_channels<uint16_t>,
                               mix_channels<int16_t>, mix_channels<uint32_t>, mix_channels<int32_t>,
                               mix_channels<Half>,    mix_channels<float>,    mix_channels<double>};
  kMixers[static_cast<size_t>(recipe.type)](pixels, recipe, out, count);

  const auto [first, second] = recipe.nodata;
  const double largest = recipe.largest;
  if (is_float(recipe.type) || !std::isnan(first) || !std::isnan(second)) {
    for (size_t i = 0; i < count; ++i) {
      double value = out[i];
      value = value == first ? kNodata : value;
      value = value == second ? kNodata : value;
      out[i] = std::abs(value) > largest ? kNodata : value;
    }
  }
  if (recipe.map != ValueMap{}) apply_map(recipe.map, out, count);
}

bool find_value(const double* values, size_t count, double wanted) {
  int64_t found = 0;
  for (size_t i = 0; i < count; ++i) found += values[i] == wanted ? 1 : 0;
  return found != 0;
}

ValueRange find_range(const double* values, size_t count) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::ScalableTag<double> d;
  ValueRange range;
  auto low = hn::Set(d, range.low);
  auto high = hn::Set(d, range.high);
  size_t i = 0;
  // Min and Max treat NaN differently on each target, so it is replaced first.
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    const auto value = hn::LoadU(d, values + i);
    const auto nodata = hn::IsNaN(value);
    low = hn::Min(low, hn::IfThenElse(nodata, hn::Set(d, range.low), value));
    high = hn::Max(high, hn::IfThenElse(nodata, hn::Set(d, range.high), value));
  }
  range = {hn::GetLane(hn::MinOfLanes(d, low)), hn::GetLane(hn::MaxOfLanes(d, high))};
  for (; i < count; ++i) {
    if (!std::isnan(values[i])) range.include({values[i], values[i]});
  }
  return range;
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(convert);
HWY_EXPORT(apply_map);
HWY_EXPORT(find_value);
HWY_EXPORT(find_range);

void read_samples(const std::byte* pixels, const SampleRecipe& recipe, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(convert)(pixels, recipe, out.data(), out.size());
}

void map_values(const ValueMap& map, std::span<double> values) {
  HWY_DYNAMIC_DISPATCH(apply_map)(map, values.data(), values.size());
}

bool holds_value(std::span<const double> values, double wanted) {
  return HWY_DYNAMIC_DISPATCH(find_value)(values.data(), values.size(), wanted);
}

ValueRange range_of(std::span<const double> values) {
  return HWY_DYNAMIC_DISPATCH(find_range)(values.data(), values.size());
}

}  // namespace normbake
#endif
