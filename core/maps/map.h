#pragma once

#include <span>
#include <vector>

#include "core/planes.h"
#include "core/samples.h"

namespace normbake {

/// What maps know of a bake besides its rows.
struct MapSettings {
  ValueMap height;  ///< from the value plane to heights
};

/// A plane that an output can hold, and the way to it from other planes.
struct Map {
  /// Fills one row of `out` for each component. `row` has the planes of `needs`.
  using Make = void(const PlaneRow& row, const MapSettings& settings, const Rows<float>& out);

  Plane plane;
  Planes needs;
  Make* make = nullptr;  ///< null if the kernel itself gives the plane
};

/// The table of maps.
[[nodiscard]] const std::vector<Map>& maps();
/// Null if no map has this plane.
[[nodiscard]] const Map* find_map(const Plane& plane);

/// Whether the map follows from the planes that a kernel gives, directly or through other maps.
[[nodiscard]] bool can_make(const Map& map, std::span<const Plane* const> given);

/// The planes that mip levels must carry so that each level has the `wanted` ones.
[[nodiscard]] Planes planes_to_carry(std::span<const Plane* const> wanted);

/// Makes maps as they are asked for. It belongs to one thread.
class MapMaker {
 public:
  MapMaker(const MapSettings& settings, int max_width);

  /// Adds to `row` those of the `wanted` planes that it lacks. They are valid until they are made for another row.
  void provide(std::span<const Plane* const> wanted, PlaneRow& row);

 private:
  MapSettings settings_;
  int max_width_;
  std::vector<Rows<float>> made_;  ///< by map; empty until it is first made
};

}  // namespace normbake
