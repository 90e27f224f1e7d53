#pragma once

#include <memory>

#include "core/horizons/horizons.h"
#include "core/maps/curvature.h"

namespace normbake {

/// Whether one of the planes comes from a search of horizons.
[[nodiscard]] bool needs_horizons(std::span<const Plane* const> planes);

/// A kernel, with what follows from the pixels around each of its normals: curvature, and what horizons show.
/// It makes only the planes that are wanted, and keeps the promises of `Kernel`.
class PlaneBaker {
 public:
  using OpenReader = std::function<std::unique_ptr<RowReader>()>;

  /// `horizons` may be null unless the planes need it. Both it and `kernel` outlive this.
  PlaneBaker(const Kernel& kernel, const PixelAxes& axes, const Horizons* horizons, Planes wanted);

  [[nodiscard]] Footprint footprint(const Rect& area) const;
  [[nodiscard]] size_t scratch_bytes(const Rect& area) const;
  /// Rows also have all else that the kernel yields.
  void bake(const OpenReader& open_reader, const Rect& area, const PlaneSink& sink) const;

 private:
  [[nodiscard]] Rect area_of_normals(const Rect& area) const;

  const Kernel& kernel_;
  PixelAxes axes_;
  const Horizons* horizons_;  ///< null if none are wanted
  Planes wanted_;
  bool wants_curvature_;
};

}  // namespace normbake
