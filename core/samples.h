#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <span>

namespace normbake {

inline constexpr double kNodata = std::numeric_limits<double>::quiet_NaN();

enum class SampleType { u8, i8, u16, i16, u32, i32, f16, f32, f64 };

[[nodiscard]] constexpr int sample_bytes(SampleType type) {
  constexpr std::array kBytes{1, 1, 2, 2, 4, 4, 2, 4, 8};
  return kBytes[static_cast<size_t>(type)];
}
[[nodiscard]] constexpr bool is_float(SampleType type) { return type >= SampleType::f16; }
[[nodiscard]] constexpr bool is_unsigned(SampleType type) {
  return type == SampleType::u8 || type == SampleType::u16 || type == SampleType::u32;
}

/// How a pixel's channels become one number.
enum class ChannelMix {
  single,     ///< the first pick
  luma,       ///< Rec. 709 weights; equal channels give exactly that value
  brightest,  ///< the largest of the three
  base256,    ///< 65536 R + 256 G + B
};

/// `value * scale + offset`.
struct ValueMap {
  double scale = 1;
  double offset = 0;

  [[nodiscard]] double operator()(double value) const { return value * scale + offset; }
  bool operator==(const ValueMap&) const = default;
};

/// The one way from stored pixels (interleaved, in the machine's byte order) to values.
struct SampleRecipe {
  SampleType type = SampleType::u8;
  int channels = 1;
  ChannelMix mix = ChannelMix::single;
  std::array<int, 3> picks{};
  std::array<double, 2> nodata{kNodata, kNodata};  ///< mixed values that mean nodata
  int nodata_channel = -1;                         ///< nodata where this channel is 0
  ValueMap map;                                    ///< applied last
};

/// Converts `out.size()` pixels. Nodata, NaN and infinity become NaN.
void read_samples(const std::byte* pixels, const SampleRecipe& recipe, std::span<double> out);

/// Whether any value lies beyond `-limit..limit`. NaN does not.
[[nodiscard]] bool any_beyond(std::span<const double> values, double limit);

}  // namespace normbake
