#pragma once

#include <array>
#include <memory>
#include <optional>

#include "normbake/kernel.h"

namespace normbake {

/// In pixels.
struct SphereSettings {
  std::optional<std::array<double, 3>> semi_axes;  ///< along X, Y and Z; by default half the shorter side
  std::optional<std::array<double, 2>> center;     ///< from the top left corner; by default the middle
};

/// The normals of a spheroid seen along Z. It reads no input. The mask is each pixel's covered share.
[[nodiscard]] std::unique_ptr<Kernel> sphere_kernel(Size size, const SphereSettings& settings = {});

}  // namespace normbake
