#pragma once

#include "pipeline/inspect/normal_map.h"

namespace normbake {

/// What the pixels say about a map. Masked pixels do not count.
struct Findings {
  bool is_normal_map = false;
  double mean_length = 0;
  double share_of_unit_length = 0;  ///< within 10%
  double share_facing_away = 0;     ///< with a negative Z
  std::array<double, 3> flat{};     ///< the commonest stored value near flat, in the file's own codes
  double share_flat = 0;            ///< with exactly that value
  std::array<bool, 2> tiles{};      ///< left to right, top to bottom
  std::optional<Convention> convention;
  double curl_agreement = 0;  ///< 1 for a true slope field with Y up, -1 with Y down
};

[[nodiscard]] Findings check_map(const NormalMap& map, const InspectOptions& options);

}  // namespace normbake
