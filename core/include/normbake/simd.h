#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace normbake {

/// The instruction sets that this build and this CPU share, best first, in lower case.
[[nodiscard]] const std::vector<std::string>& simd_targets();

/// Makes the whole process use one of `simd_targets()` instead of the best. Call it while nothing bakes.
void use_simd_target(std::string_view name);

}  // namespace normbake
