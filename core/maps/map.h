#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/planes.h"
#include "core/samples.h"

namespace normbake {

/// Where the sun stands, in degrees.
struct Light {
  double azimuth = 315;  ///< clockwise from north
  double altitude = 45;

  bool operator==(const Light&) const = default;
};

/// What maps know of an output besides its rows.
struct MapSettings {
  ValueMap height;  ///< from the value plane to heights
  Light light;
  std::optional<float> roughness = 0.5F;  ///< without it, rows have `kPaintedRoughnessPlane`

  bool operator==(const MapSettings&) const = default;
};

// The planes that maps make and others need.
inline constexpr Plane kHeightPlane{.name = "height", .mip_rule = MipRule::remade};
inline constexpr Plane kHillshadePlane{.name = "hillshade", .mip_rule = MipRule::mean, .always_fits = true};
inline constexpr Plane kRoughnessPlane{.name = "roughness", .mip_rule = MipRule::remade, .always_fits = true};
/// Heights as three bytes, each from 0 to 255.
inline constexpr Plane kTerrariumPlane{
    .name = "terrarium", .components = 3, .mip_rule = MipRule::remade, .always_fits = true};
inline constexpr Plane kTerrainRgbPlane{
    .name = "terrain-rgb", .components = 3, .mip_rule = MipRule::remade, .always_fits = true};

/// A plane that an output can hold, and the way to it from other planes.
struct Map {
  /// Fills one row of `out` for each component. `row` has the planes of `needs`.
  using Make = void(const PlaneRow& row, const MapSettings& settings, const Rows<float>& out);

  /// How finely it is worth storing, which picks the default depth.
  enum class Precision { byte, usual, measurement };

  Plane plane;
  Planes needs;
  Make* make = nullptr;  ///< null if the bake itself gives the plane
  Precision precision = Precision::usual;
  std::optional<ValueRange> codes;  ///< what integers' 0..1 stands for, if that is not 0..1; the rest is clamped
  const Plane* mask = &kMaskPlane;  ///< 0 where the map has no value
  bool is_ingredient = false;       ///< of other maps and of encodings, so users do not name it

  [[nodiscard]] bool is_vector() const { return plane.mip_rule == MipRule::direction; }
};

/// The table of maps.
[[nodiscard]] const std::vector<Map>& maps();
/// Null if no map has this plane.
[[nodiscard]] const Map* find_map(const Plane& plane);

/// The planes that a bake must give so that the `wanted` ones can be made.
[[nodiscard]] Planes planes_to_give(std::span<const Plane* const> wanted);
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
