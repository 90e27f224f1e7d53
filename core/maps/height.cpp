// A texture's value before the amplitude, or the elevation. Nodata stays NaN.
#include "core/maps/map.h"

namespace normbake {
namespace {

void make_heights(const PlaneRow& row, const MapSettings& settings, const Rows<float>& out) {
  const float* values = row.values(kValuePlane);
  float* heights = out[0];
  const auto scale = static_cast<float>(settings.height.scale);
  const auto offset = static_cast<float>(settings.height.offset);
  for (int x = 0; x < row.width(); ++x) heights[x] = values[x] * scale + offset;
}

}  // namespace

Map height_map() {
  return {
      .plane = kHeightPlane, .needs = {&kValuePlane}, .make = make_heights, .precision = Map::Precision::measurement};
}

}  // namespace normbake
