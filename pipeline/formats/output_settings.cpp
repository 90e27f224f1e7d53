#include "pipeline/formats/output_settings.h"

#include <algorithm>
#include <cmath>

namespace normbake {

Size Resize::of(Size full) const {
  if (kind == Kind::exact) return {std::min(size.width, full.width), std::min(size.height, full.height)};
  // A share rounds down, as mips do. A limit rounds to nearest, which keeps the shape best.
  const bool is_share = kind == Kind::share;
  const double factor = is_share ? share : static_cast<double>(size.width) / std::max(full.width, full.height);
  const double rounding = is_share ? 1e-6 : 0.5;
  const auto reduced = [&](int side) {
    return static_cast<int>(std::clamp<double>(std::floor(side * factor + rounding), 1, side));
  };
  return {reduced(full.width), reduced(full.height)};
}

Planes OutputSettings::planes() const {
  Planes planes = content.planes();
  if (const Map* map = alpha.value_or(nullptr)) include_plane(map->plane, planes);
  return planes;
}

const Plane* OutputSettings::height_bytes() const {
  if (!content.is(kHeightPlane)) return nullptr;
  if (vectors.encoding == Encoding::terrarium) return &kTerrariumPlane;
  return vectors.encoding == Encoding::terrain_rgb ? &kTerrainRgbPlane : nullptr;
}

}  // namespace normbake
