#pragma once

#include <array>
#include <memory>

#include "normbake/planar.h"

namespace normbake {

inline constexpr int kMaxHorizonRadius = 1024;

struct SkyPlan;
class SkyRows;

/// How horizons are sought on one surface. It never changes, so threads may share it.
///
/// Rays leave in 32 directions. Each pixel follows their first few pixels (`SlopeSearch`). Every further octave of
/// distance is searched from a grid twice as coarse (`TierRows`), so it costs no more than the one before.
class Horizons {
 public:
  /// `radius` is in pixels, from 1 to `kMaxHorizonRadius`.
  Horizons(Size surface, const PlanarSettings& planar, int radius);

  [[nodiscard]] Footprint footprint() const;
  /// Working memory of one `HorizonRows`, as an upper bound.
  [[nodiscard]] size_t scratch_bytes(const Rect& area) const;
  /// The grids are fixed to the surface's origin, and repeat after this many pixels: a power of two. A cut from a
  /// larger surface gives that surface's pixels if it starts at a multiple of it.
  [[nodiscard]] int grid_period() const;

 private:
  friend class HorizonRows;
  std::shared_ptr<const SkyPlan> plan_;
};

/// Each may be read `kRowSlack` elements past the area's width.
struct HorizonRow {
  const float* occlusion;            ///< 0..1, where 1 is fully open
  std::array<const float*, 3> bent;  ///< unit vectors; null unless they are wanted
};

/// Streams an area from top to bottom, on one thread. Any area gives exactly the pixels that the whole has there.
class HorizonRows {
 public:
  HorizonRows(const Horizons& horizons, RowReader& surface, const Rect& area, bool wants_bent);
  ~HorizonRows();

  /// `normals` is the planar kernel's next row of the area. The result is valid until the following call.
  [[nodiscard]] HorizonRow next(const NormalRow& normals);

 private:
  std::shared_ptr<const SkyPlan> plan_;
  int next_row_;
  /// The whole area, then its parts before the seams of a wrapped surface: across, down and both. These may be null.
  std::array<std::unique_ptr<SkyRows>, 4> parts_;
};

}  // namespace normbake
