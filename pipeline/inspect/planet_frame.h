#pragma once

#include "pipeline/inspect/normal_map.h"

namespace normbake {

/// The way from the object space of a planet to the frame east, north, up of each pixel.
class PlanetFrame {
 public:
  /// Nothing unless the map records such a planet.
  [[nodiscard]] static std::optional<PlanetFrame> of(const NormalMap& map) {
    const std::optional<Graticule>& globe = map.format().globe;
    if (!globe) return std::nullopt;
    return PlanetFrame(*globe, map.size().width);
  }

  void to_local(int y, VectorRow& row) const {
    to_local_frame(meridians_, globe_.first_latitude + y * globe_.latitude_step, row);
  }

 private:
  PlanetFrame(const Graticule& globe, int width)
      : globe_(globe), meridians_(globe.first_longitude, globe.longitude_step, width) {}

  Graticule globe_;
  Meridians meridians_;
};

}  // namespace normbake
