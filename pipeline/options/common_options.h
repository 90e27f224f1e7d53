#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace normbake {

/// Whether it is one of the few options that most users need. Help shows those first.
[[nodiscard]] inline bool is_common_option(std::string_view name) {
  constexpr std::array kCommon{
      "amplitude", "tilt",  "strength", "input_convention", "pixel_size", "blur", "edge", "radius", "size",
      "space",     "solid", "map",      "convention",       "depth"};
  return std::ranges::count(kCommon, name) > 0;
}

}  // namespace normbake
