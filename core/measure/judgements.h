#pragma once

// What the sums over a normal map's pixels say about it.

#include <optional>

#include "core/measure/vector_rows.h"
#include "normbake/convention.h"

namespace normbake {

/// A map in tangent space has few normals that face away.
[[nodiscard]] bool few_face_away(const LengthSums& sums);
/// Whether the vectors face the viewer on the whole, whatever their lengths.
[[nodiscard]] bool faces_viewer(const LengthSums& sums);
[[nodiscard]] bool is_grey(const LengthSums& sums);
[[nodiscard]] bool is_normal_map(const LengthSums& sums);

/// 1 for a true slope field with Y up, -1 with Y down.
[[nodiscard]] double agreement_of(const CurlSums& curl);
/// `caution` is 1 for a whole map. A sample should have to show more.
[[nodiscard]] std::optional<Convention> convention_of(const CurlSums& curl, const LengthSums& sums, double caution = 1);

}  // namespace normbake
