#pragma once

#include <optional>
#include <vector>

#include "core/pack/vector_format.h"
#include "core/planes.h"

namespace normbake {

enum class SampleOrder {
  interleaved,             ///< RGBA RGBA ..., in the machine's byte order
  interleaved_big_endian,  ///< the same with 16-bit samples high byte first
  by_channel,              ///< the row's R, then its G, B and A
  by_channel_reversed,     ///< the row's A, then its B, G and R
};

/// The channels of a pixel: grey, red and green, or all three colours; then perhaps alpha, or a fourth colour.
struct ChannelSet {
  int colors = 3;
  bool alpha = false;

  [[nodiscard]] int count() const { return colors + (alpha ? 1 : 0); }
  bool operator==(const ChannelSet&) const = default;
};

inline constexpr ChannelSet kGrey{.colors = 1};
inline constexpr ChannelSet kGreyAlpha{.colors = 1, .alpha = true};
inline constexpr ChannelSet kRg{.colors = 2};
inline constexpr ChannelSet kRgAlpha{.colors = 2, .alpha = true};
inline constexpr ChannelSet kRgb{.colors = 3};
inline constexpr ChannelSet kRgba{.colors = 3, .alpha = true};
inline constexpr ChannelSet kFourValues{.colors = 4};

/// Stores `value * gain + bias`. At an integer depth, 1 is the largest code.
struct PackedChannel {
  const Plane* plane = nullptr;  ///< null for a constant, which is the bias
  int component = 0;
  float gain = 1;
  float bias = 0;
  bool clamped = false;         ///< to 0..1. Otherwise a value that the depth cannot hold is an error
  float for_nan = 0;            ///< what is stored instead
  const Plane* mask = nullptr;  ///< where it is 0, the value counts as NaN

  [[nodiscard]] static PackedChannel constant(float value) { return {.bias = value}; }
};

/// Projects a direction onto an octahedron and unfolds that into a square, which gives `kFoldedPlane`.
struct OctahedralFold {
  const Plane* direction = &kNormalPlane;
  Swizzle axes = kNoSwizzle;     ///< applied first
  bool upper_half_only = false;  ///< which then fills the whole square
};

inline constexpr Plane kFoldedPlane{.name = "folded", .components = 2, .mip_rule = MipRule::none, .always_fits = true};

/// The samples of an output row.
struct Packing {
  std::vector<PackedChannel> channels;  ///< one to four
  bool has_alpha = false;               ///< whether the last channel is alpha
  std::optional<OctahedralFold> fold;
  Depth depth = Depth::u16;
  SampleOrder order = SampleOrder::interleaved;

  [[nodiscard]] int channel_count() const { return static_cast<int>(channels.size()); }
  [[nodiscard]] ChannelSet channel_set() const { return {channel_count() - (has_alpha ? 1 : 0), has_alpha}; }
  [[nodiscard]] int pixel_bytes() const { return channel_count() * depth_bytes(depth); }
  /// What a row must have to be packed.
  [[nodiscard]] Planes planes() const;

  void add_alpha(const PackedChannel& alpha);
};

/// Each component of a plane as it is.
[[nodiscard]] Packing plain_packing(const Plane& plane, Depth depth);

/// The two or three values that `format` makes of a direction.
[[nodiscard]] Packing vector_packing(const Plane& direction, const VectorFormat& format, Depth depth);

/// Widens a packing to the first of `sets` that can hold it: grey is repeated as red, green and blue, a missing blue
/// is 0, a missing alpha is opaque, and a fourth value becomes alpha. Throws if none can.
[[nodiscard]] Packing padded(Packing packing, std::span<const ChannelSet> sets);

}  // namespace normbake
