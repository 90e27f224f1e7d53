#include "core/maps/map.h"
#include "core/table_entry.h"

namespace normbake {

const std::vector<Map>& maps() {
  static const std::vector<Map> table{
      Map{.plane = kNormalPlane},
      NORMBAKE_ENTRY(Map, height_map),
      NORMBAKE_ENTRY(Map, slope_map),
      NORMBAKE_ENTRY(Map, aspect_map),
      NORMBAKE_ENTRY(Map, hillshade_map),
      Map{.plane = kCurvaturePlane, .precision = Map::Precision::measurement, .codes = ValueRange{-1, 1}},
      Map{.plane = kOcclusionPlane},
      Map{.plane = kBentNormalPlane},
      NORMBAKE_ENTRY(Map, roughness_map),
      Map{.plane = kMaskPlane},
      NORMBAKE_ENTRY(Map, sloping_map),
      NORMBAKE_ENTRY(Map, slope_variance_map),
      NORMBAKE_ENTRY(Map, terrarium_map),
      NORMBAKE_ENTRY(Map, terrain_rgb_map),
  };
  return table;
}

}  // namespace normbake
