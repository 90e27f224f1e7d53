#pragma once

#include "pipeline/platform/bytes.h"

namespace normbake {

/// Whether matches are likely to save more than the fraction `least_saving` of what literals alone would take.
/// It looks all over `in`, for flat areas, repeats and recurring pixels alike, in a twentieth of the time that coding
/// takes. For an input too short to judge, it says yes.
[[nodiscard]] bool matches_pay(ByteSpan in, double least_saving);

}  // namespace normbake
