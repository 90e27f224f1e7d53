#include "normbake/planar.h"

#include <algorithm>
#include <cmath>

#include "core/kernels/slope_rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/planar.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

#ifndef NORMBAKE_PLANAR_TYPES
#define NORMBAKE_PLANAR_TYPES
namespace normbake {
namespace {

/// Columns [begin, end) of a row, over which the scale changes linearly.
struct Stretch {
  int begin;
  int end;
  int knot;                     ///< the column at which `scale` holds
  std::array<float, 4> scale;   ///< as in `GroundScale`, times minus the amplitude
  std::array<float, 4> change;  ///< for one column
};

}  // namespace
}  // namespace normbake
#endif

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

void planar_normals(const SlopeRow& slopes, const Stretch& given, const NormalBuffer& out) {
  const Floats f;
  const Stretch stretch = given;
  const auto [right_row, up_row, value_row] = slopes;
  float* const xs = out.x();
  float* const ys = out.y();
  float* const zs = out.z();
  float* const masks = out.mask();
  const auto one = hn::Set(f, 1);
  const auto lane = hn::Iota(f, 0);
  for (int i = stretch.begin; i < stretch.end; i += lanes(f)) {
    const auto past_knot = hn::Add(lane, hn::Set(f, static_cast<float>(i - stretch.knot)));
    const auto scale = [&](size_t k) HWY_ATTR {
      return hn::Add(hn::Set(f, stretch.scale[k]), hn::Mul(past_knot, hn::Set(f, stretch.change[k])));
    };
    const auto nodata = hn::IsNaN(hn::LoadU(f, value_row + i));
    const auto right = hn::LoadU(f, right_row + i);
    const auto up = hn::LoadU(f, up_row + i);
    const auto x = hn::IfThenZeroElse(nodata, bounded(f, dot(scale(0), right, scale(1), up)));
    const auto y = hn::IfThenZeroElse(nodata, bounded(f, dot(scale(2), right, scale(3), up)));
    const auto z = inverse_sqrt(hn::Add(dot(x, x, y, y), one));
    hn::StoreU(hn::Mul(x, z), f, xs + i);
    hn::StoreU(hn::Mul(y, z), f, ys + i);
    hn::StoreU(z, f, zs + i);
    hn::StoreU(hn::IfThenZeroElse(nodata, one), f, masks + i);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(planar_normals);

namespace {

std::array<double, 2> gains_in_middle(Size size, const PlanarSettings& settings) {
  const GroundScale ground = settings.ground.at(size.width / 2, size.height / 2);
  return {settings.amplitude * std::hypot(ground.east_from_right, ground.north_from_right),
          settings.amplitude * std::hypot(ground.east_from_up, ground.north_from_up)};
}

class PlanarKernel final : public Kernel {
 public:
  PlanarKernel(Size size, const PlanarSettings& settings)
      : Kernel(size), settings_(settings), filter_(settings.stencil, gains_in_middle(size, settings)) {}

  [[nodiscard]] Footprint footprint(const Rect& /*area*/) const override {
    const AxisEdges across{.first = settings_.edge_x, .samples_on_ends = settings_.last_column_repeats_first};
    return {.columns = filter_.extent.reach,
            .rows = filter_.extent.reach,
            .corners = filter_.extent.radius > 0,
            .edges = {.x = across, .y = {.first = settings_.edge_y}}};
  }

  [[nodiscard]] size_t scratch_bytes(const Rect& area) const override {
    return SlopeRows::scratch_bytes(filter_, footprint(area), area.width) + NormalBuffer::bytes(area.width);
  }

  void bake(RowReader& surface, const Rect& area, const RowSink& sink) const override {
    SlopeRows rows(
        filter_,
        {.surface = surface, .size = size(), .footprint = footprint(area), .area = area, .difference_at = [](int) {
           return RowDifference{};
         }});
    const NormalBuffer normals(area.width);
    for (int y = area.y; y < area.bottom(); ++y) {
      const SlopeRow slopes = rows.next();
      for (int begin = 0; begin < area.width;) {
        const Stretch stretch = stretch_at(area, begin, y);
        HWY_DYNAMIC_DISPATCH(planar_normals)(slopes, stretch, normals);
        begin = stretch.end;
      }
      sink(y, normals.row(slopes.value));
    }
  }

 private:
  [[nodiscard]] std::array<float, 4> scale_at(int column, int row) const {
    const GroundScale ground = settings_.ground.at(column, row);
    const auto scaled = [&](double factor) {
      return static_cast<float>(std::clamp(-settings_.amplitude * factor, -1e18, 1e18));
    };
    return {scaled(ground.east_from_right), scaled(ground.east_from_up), scaled(ground.north_from_right),
            scaled(ground.north_from_up)};
  }

  /// Knots lie on the surface's own columns, so that every area sees the same scale at a pixel.
  [[nodiscard]] Stretch stretch_at(const Rect& area, int begin, int y) const {
    const int step = settings_.ground.column_step;
    if (step == 0) return {.begin = begin, .end = area.width, .knot = 0, .scale = scale_at(0, y), .change = {}};
    const int knot = (area.x + begin) / step * step;
    Stretch stretch{.begin = begin,
                    .end = std::min(area.width, knot + step - area.x),
                    .knot = knot - area.x,
                    .scale = scale_at(knot, y),
                    .change = {}};
    const std::array<float, 4> next = scale_at(knot + step, y);
    for (size_t k = 0; k < next.size(); ++k)
      stretch.change[k] = (next[k] - stretch.scale[k]) / static_cast<float>(step);
    return stretch;
  }

  PlanarSettings settings_;
  SlopeFilter filter_;
};

}  // namespace

std::unique_ptr<Kernel> planar_kernel(Size size, const PlanarSettings& settings) {
  return std::make_unique<PlanarKernel>(size, settings);
}

}  // namespace normbake
#endif
