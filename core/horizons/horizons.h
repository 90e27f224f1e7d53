#pragma once

#include <array>
#include <memory>

#include "normbake/planar.h"

namespace normbake {

inline constexpr int kMaxHorizonRadius = 1024;

/// How horizons are sought on one surface. It never changes, so threads may share it.
class Horizons {
 public:
  /// `radius` is in pixels, from 1 to `kMaxHorizonRadius`.
  Horizons(Size surface, const PlanarSettings& planar, int radius);

  [[nodiscard]] Footprint footprint() const;
  /// Working memory of one `HorizonRows`, as an upper bound.
  [[nodiscard]] size_t scratch_bytes(const Rect& area) const;

 private:
  friend class HorizonRows;
  struct Plan;
  std::shared_ptr<const Plan> plan_;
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
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace normbake
