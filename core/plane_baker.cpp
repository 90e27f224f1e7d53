#include "core/plane_baker.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace normbake {

bool needs_horizons(std::span<const Plane* const> planes) {
  return holds_plane(planes, kOcclusionPlane) || holds_plane(planes, kBentNormalPlane);
}

PlaneBaker::PlaneBaker(const Kernel& kernel, const PixelAxes& axes, const Horizons* horizons, Planes wanted)
    : kernel_(kernel),
      axes_(axes),
      horizons_(needs_horizons(wanted) ? horizons : nullptr),
      wanted_(std::move(wanted)),
      wants_curvature_(holds_plane(wanted_, kCurvaturePlane)) {}

Rect PlaneBaker::area_of_normals(const Rect& area) const {
  if (!wants_curvature_) return area;
  return CurvatureRows::area_needed(area, kernel_.size(), kernel_.footprint(area).edges);
}

Footprint PlaneBaker::footprint(const Rect& area) const {
  Footprint footprint = kernel_.footprint(area_of_normals(area));
  if (wants_curvature_) {
    footprint.columns += 1;
    footprint.rows += 1;
    footprint.corners = true;
  }
  if (horizons_ != nullptr) {
    footprint.columns = std::max(footprint.columns, horizons_->footprint().columns);
    footprint.rows = std::max(footprint.rows, horizons_->footprint().rows);
    footprint.corners = true;
  }
  return footprint;
}

size_t PlaneBaker::scratch_bytes(const Rect& area) const {
  size_t bytes = kernel_.scratch_bytes(area_of_normals(area));
  if (wants_curvature_) bytes += CurvatureRows::scratch_bytes(area.width);
  if (horizons_ != nullptr) bytes += horizons_->scratch_bytes(area);
  return bytes;
}

void PlaneBaker::bake(const OpenReader& open_reader, const Rect& area, const PlaneSink& sink) const {
  std::unique_ptr<RowReader> horizon_reader;
  std::optional<HorizonRows> horizon_rows;
  const bool wants_bent = holds_plane(wanted_, kBentNormalPlane);
  if (horizons_ != nullptr) {
    horizon_reader = open_reader();
    horizon_rows.emplace(*horizons_, *horizon_reader, area, wants_bent);
  }

  const KernelRowAdapter adapter(wanted_, area.width);
  const auto pass_on = [&](int y, const NormalRow& normals, const float* curvature) {
    PlaneRow row = adapter.planes_of(normals);
    if (curvature != nullptr) row.add(kCurvaturePlane, {curvature});
    if (horizon_rows) {
      const HorizonRow seen = horizon_rows->next(normals);
      row.add(kOcclusionPlane, {seen.occlusion});
      if (wants_bent) row.add(kBentNormalPlane, seen.bent);
    }
    sink(y, row);
  };

  const std::unique_ptr<RowReader> reader = open_reader();
  if (!wants_curvature_) {
    kernel_.bake(*reader, area, [&](int y, const NormalRow& normals) { pass_on(y, normals, nullptr); });
    return;
  }
  const Rect needed = area_of_normals(area);
  CurvatureRows curvature(area, needed, axes_, pass_on);
  kernel_.bake(*reader, needed, [&](int y, const NormalRow& normals) { curvature.push(y, normals); });
}

}  // namespace normbake
