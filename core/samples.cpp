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
void mix_channels(const std::byte* pixels, const SampleRecipe& recipe, double* HWY_RESTRICT out, size_t count) {
  const T* HWY_RESTRICT in = reinterpret_cast<const T*>(pixels);
  const auto step = static_cast<size_t>(recipe.channels);
  const T* red = in + recipe.picks[0];
  const T* green = in + recipe.picks[1];
  const T* blue = in + recipe.picks[2];
  if (step == 1) {
    for (size_t i = 0; i < count; ++i) out[i] = widen(in[i]);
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
  } else {
    for (size_t i = 0; i < count; ++i) {
      out[i] = 65536 * widen(red[i * step]) + 256 * widen(green[i * step]) + widen(blue[i * step]);
    }
  }
  if (recipe.nodata_channel >= 0) {
    const T* alpha = in + recipe.nodata_channel;
    for (size_t i = 0; i < count; ++i) out[i] = widen(alpha[i * step]) == 0 ? kNodata : out[i];
  }
}

void convert(const std::byte* pixels, const SampleRecipe& recipe, double* HWY_RESTRICT out, size_t count) {
  constexpr std::array kMixers{mix_channels<uint8_t>, mix_channels<int8_t>,   mix_channels<uint16_t>,
                               mix_channels<int16_t>, mix_channels<uint32_t>, mix_channels<int32_t>,
                               mix_channels<Half>,    mix_channels<float>,    mix_channels<double>};
  kMixers[static_cast<size_t>(recipe.type)](pixels, recipe, out, count);

  const auto [first, second] = recipe.nodata;
  if (is_float(recipe.type) || !std::isnan(first) || !std::isnan(second)) {
    for (size_t i = 0; i < count; ++i) {
      double value = out[i];
      value = value == first ? kNodata : value;
      value = value == second ? kNodata : value;
      out[i] = std::abs(value) > std::numeric_limits<double>::max() ? kNodata : value;
    }
  }
  if (const ValueMap map = recipe.map; map != ValueMap{}) {
    for (size_t i = 0; i < count; ++i) out[i] = out[i] * map.scale + map.offset;
  }
}

bool exceeds(const double* values, size_t count, double limit) {
  int64_t beyond = 0;
  for (size_t i = 0; i < count; ++i) beyond += std::abs(values[i]) > limit ? 1 : 0;
  return beyond != 0;
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(convert);
HWY_EXPORT(exceeds);

void read_samples(const std::byte* pixels, const SampleRecipe& recipe, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(convert)(pixels, recipe, out.data(), out.size());
}

bool any_beyond(std::span<const double> values, double limit) {
  return HWY_DYNAMIC_DISPATCH(exceeds)(values.data(), values.size(), limit);
}

}  // namespace normbake
#endif
