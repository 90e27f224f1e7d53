#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <optional>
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
  two_bytes,  ///< 256 times the first pick, plus the second
};

/// `value * scale + offset`.
struct ValueMap {
  double scale = 1;
  double offset = 0;

  [[nodiscard]] double operator()(double value) const { return value * scale + offset; }
  [[nodiscard]] ValueMap then(const ValueMap& next) const { return {scale * next.scale, next(offset)}; }
  bool operator==(const ValueMap&) const = default;
};

/// The one way from stored pixels (interleaved, in the machine's byte order) to values.
struct SampleRecipe {
  SampleType type = SampleType::u8;
  int channels = 1;
  ChannelMix mix = ChannelMix::single;
  std::array<int, 3> picks{};
  std::array<double, 2> nodata{kNodata, kNodata};       ///< mixed values that mean nodata
  int nodata_channel = -1;                              ///< nodata where this channel is 0
  std::optional<std::array<double, 2>> backdrop;        ///< narrows `nodata_channel` to pixels of these mixed values
  double largest = std::numeric_limits<double>::max();  ///< a float of greater magnitude is nodata
  ValueMap map;                                         ///< applied last
};

/// Converts `out.size()` pixels. Nodata, NaN and infinity become NaN.
void read_samples(const std::byte* pixels, const SampleRecipe& recipe, std::span<double> out);

/// From `low` to `high`, both included. Empty at first.
struct ValueRange {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  [[nodiscard]] bool empty() const { return low > high; }
  [[nodiscard]] double length() const { return empty() ? 0 : high - low; }
  [[nodiscard]] bool contains(double value) const { return low <= value && value <= high; }
  [[nodiscard]] bool contains(const ValueRange& other) const { return low <= other.low && other.high <= high; }
  void include(const ValueRange& other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
};

void map_values(const ValueMap& map, std::span<double> values);
[[nodiscard]] bool holds_value(std::span<const double> values, double wanted);
/// Of the values that are not NaN.
[[nodiscard]] ValueRange range_of(std::span<const double> values);

}  // namespace normbake
