#pragma once

// Measuring how far apart two images of one size are, pixel by pixel.

#include "pipeline/inspect/normal_map.h"
#include "pipeline/inspect/value_pass.h"

namespace normbake {

/// A picture of differences, from black through red and yellow to white.
struct HeatPicture {
  Path path;
  std::vector<double> whites;  ///< the difference that is white, for each quantity. A pixel shows its worst
};

/// Throws unless the two are equal.
void require_one_size(const Path& first, Size first_size, const Path& second, Size second_size);

/// See `compare_normal_maps`.
[[nodiscard]] Comparison compare_maps(const NormalMap& first, const NormalMap& second,
                                      const std::optional<HeatPicture>& picture, const InspectOptions& options);

/// Channel by channel. The two have as many, and the results take the names and units of `first`.
[[nodiscard]] std::vector<Comparison> compare_values(const ValueSet& first, const ValueSet& second,
                                                     const std::optional<HeatPicture>& picture,
                                                     const InspectOptions& options);

}  // namespace normbake
