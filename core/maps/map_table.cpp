#include "core/maps/map.h"
#include "core/table_entry.h"

namespace normbake {

const std::vector<Map>& maps() {
  static const std::vector<Map> table{
      Map{.plane = kNormalPlane},
      Map{.plane = kMaskPlane},
      NORMBAKE_ENTRY(Map, height_map),
  };
  return table;
}

}  // namespace normbake
