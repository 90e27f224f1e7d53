#pragma once

#include "pipeline/formats/record.h"
#include "pipeline/surface/surface.h"

namespace normbake {

/// Where a normal map keeps its vectors, as far as its header and its record say.
struct VectorChannels {
  std::optional<OutputRecord> record;
  VectorFormat format;      ///< without a record: unsigned `xyz`, or `xy` for two channels
  std::vector<int> values;  ///< two or three
  int alpha = -1;           ///< unless it has none, or a component stands there
  double full_scale = 1;    ///< what a stored channel is at 1

  /// Throws if the file can hold no vectors.
  [[nodiscard]] static VectorChannels of(const ImageFile& file);
  [[nodiscard]] bool records_a_mask() const { return alpha >= 0 && record && record->alpha == find_map(kMaskPlane); }
};

/// With what the survey has found, but for the convention.
[[nodiscard]] inline VectorFormat format_of(const VectorChannels& channels, const VectorVerdict& verdict) {
  VectorFormat format = channels.format;
  if (verdict.is_signed) format.range = Range::signed_unit;
  if (verdict.lacks_z) format.encoding = Encoding::xy;
  return format;
}

/// The channels that `convert_kernel` reads. Throws unless all the surface's files store their vectors alike.
[[nodiscard]] std::vector<SourcePtr> vector_sources(const Surface& surface);

/// In 0..1; 1 for a file without.
[[nodiscard]] SourcePtr alpha_source(const Surface& surface);

/// The lowest value that a resampling filter may leave in an unsigned map.
inline constexpr double kRinging = -0.05;

/// Whether floats without a record, whose X and Y lie in this range, are signed.
[[nodiscard]] inline bool are_signed(const ValueRange& stored) {
  return stored.low < kRinging || stored.high <= 0.25;  // a gentle signed map lies around 0, an unsigned one around 0.5
}

}  // namespace normbake
