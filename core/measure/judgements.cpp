#include "core/measure/judgements.h"

namespace normbake {

bool few_face_away(const LengthSums& sums) { return sums.facing_away < 0.05 * sums.pixels; }

bool faces_viewer(const LengthSums& sums) {
  return std::hypot(sums.x, sums.y) < 0.25 * sums.pixels && few_face_away(sums);
}

bool is_grey(const LengthSums& sums) { return sums.grey >= 0.9 * sums.pixels; }

bool is_normal_map(const LengthSums& sums) {
  // Filtering and JPEG shorten the vectors of many real maps. Such a map must at least face the viewer on the whole.
  return sums.of_unit_length >= (faces_viewer(sums) ? 0.5 : 0.95) * sums.pixels && !is_grey(sums);
}

double agreement_of(const CurlSums& curl) {
  return curl.aa == 0 || curl.bb == 0 ? 0 : curl.ab / std::sqrt(curl.aa * curl.bb);
}

std::optional<Convention> convention_of(const CurlSums& curl, const LengthSums& sums, double caution) {
  const bool is_strong = std::abs(agreement_of(curl)) > 0.25 * caution;
  const bool rests_on_many_pixels = std::abs(curl.ab) > 3 * caution * std::sqrt(curl.ab_squared);
  if (!is_strong || !rests_on_many_pixels || !few_face_away(sums)) return std::nullopt;
  return curl.ab > 0 ? Convention::opengl : Convention::directx;
}

}  // namespace normbake
