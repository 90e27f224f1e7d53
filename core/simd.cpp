#include "normbake/simd.h"

#include <hwy/targets.h>

#include <algorithm>
#include <cctype>

#include "normbake/error.h"

namespace normbake {
namespace {

/// Taken once, because choosing a target narrows what Highway reports.
const std::vector<int64_t>& target_bits() {
  static const std::vector<int64_t> bits = hwy::SupportedAndGeneratedTargets();
  return bits;
}

}  // namespace

const std::vector<std::string>& simd_targets() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for (const int64_t bit : target_bits()) {
      std::string& name = all.emplace_back(hwy::TargetName(bit));
      for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
    }
    return all;
  }();
  return names;
}

void use_simd_target(std::string_view name) {
  const auto& names = simd_targets();
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) {
    std::string choices;
    for (const std::string& target : names) choices += (choices.empty() ? "" : ", ") + target;
    throw Error("this CPU has no SIMD target '" + std::string(name) + "'; choose one of " + choices);
  }
  hwy::SetSupportedTargetsForTest(target_bits()[found - names.begin()]);
}

}  // namespace normbake
