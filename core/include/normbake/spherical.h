#pragma once

#include <memory>
#include <optional>

#include "normbake/kernel.h"
#include "normbake/stencil.h"

namespace normbake {

enum class Space { object, tangent };

enum class Registration {
  pixel,  ///< pixels tile the globe
  grid,   ///< the first and last rows lie on the poles, and the last column repeats the first
};

/// Where an equirectangular image lies on the globe, in radians. It may cover a part.
struct Graticule {
  double first_longitude = 0;  ///< of the centre of column 0
  double first_latitude = 0;   ///< of the centre of row 0
  double longitude_step = 0;   ///< from one column to the next
  double latitude_step = 0;    ///< from one row to the next: negative when north is up

  [[nodiscard]] static Graticule of_globe(Size size, Registration registration);
};

struct SphericalSettings {
  double radius = 1;
  double amplitude = 0.01;  ///< the surface lies at `radius + amplitude * value`
  Space space = Space::object;
  std::optional<Graticule> graticule;  ///< by default the whole globe, pixel-registered
  Stencil stencil;
};

/// Displaced sphere to normal map. Object space has Z through the north pole and X through longitude 0;
/// tangent space is east, north, up. A bake throws where the surface reaches the centre.
[[nodiscard]] std::unique_ptr<Kernel> spherical_kernel(Size size, const SphericalSettings& settings);

}  // namespace normbake
