#include "normbake/spherical.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/kernels/slope_rows.h"
#include "normbake/error.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/spherical.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

#ifndef NORMBAKE_SPHERICAL_TYPES
#define NORMBAKE_SPHERICAL_TYPES
namespace normbake {
namespace {

/// The geometry of one row. Lengths are in units of the radius.
struct Parallel {
  float base;         ///< R at value 0
  float gain;         ///< R for one unit of value
  float north_scale;  ///< dR/dP for a change of 1 from one row to the row above
};

/// Where the pixels of one row lie on the globe.
struct Position {
  float sin_latitude;
  float cos_latitude;
  const float* sin_longitude;  ///< by column
  const float* cos_longitude;
};

}  // namespace
}  // namespace normbake
#endif

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

/// Returns false if R <= 0 somewhere.
bool spherical_normals(const SlopeRow& slopes, const Parallel& given, int width, const NormalBuffer& out) {
  const Floats f;
  const Parallel row = given;
  const auto [right_row, up_row, value_row] = slopes;
  float* const xs = out.x();
  float* const ys = out.y();
  float* const zs = out.z();
  float* const masks = out.mask();
  const auto one = hn::Set(f, 1);
  const auto gain = hn::Set(f, row.gain);
  auto collapsed = hn::FirstN(f, 0);
  for (int i = 0; i < width; i += lanes(f)) {
    const auto value = hn::LoadU(f, value_row + i);
    const auto nodata = hn::IsNaN(value);
    const auto radius = hn::IfThenElse(nodata, one, hn::Add(hn::Set(f, row.base), hn::Mul(gain, value)));
    collapsed = hn::Or(collapsed, hn::And(hn::FirstN(f, width - i), hn::Le(radius, hn::Zero(f))));
    // The normal is (-dR/dL / cos P, -dR/dP, R) in the frame east, north, up.
    const auto x = hn::IfThenZeroElse(nodata, bounded(f, hn::Mul(hn::Neg(gain), hn::LoadU(f, right_row + i))));
    const auto y =
        hn::IfThenZeroElse(nodata, bounded(f, hn::Mul(hn::Set(f, -row.north_scale), hn::LoadU(f, up_row + i))));
    const auto z = bounded(f, radius);
    const auto to_unit = inverse_sqrt(hn::Add(dot(x, x, y, y), hn::Mul(z, z)));
    hn::StoreU(hn::Mul(x, to_unit), f, xs + i);
    hn::StoreU(hn::Mul(y, to_unit), f, ys + i);
    hn::StoreU(hn::Mul(z, to_unit), f, zs + i);
    hn::StoreU(hn::IfThenZeroElse(nodata, one), f, masks + i);
  }
  return hn::AllFalse(f, collapsed);
}

void to_object_space(const NormalRow& given, const Position& position, const Rows<float>& out) {
  const Floats f;
  const NormalRow local = given;
  const auto [sin_latitude, cos_latitude, sin_longitude, cos_longitude] = position;
  const std::array turned{out[0], out[1], out[2]};
  const auto sin_p = hn::Set(f, sin_latitude);
  const auto cos_p = hn::Set(f, cos_latitude);
  for (int i = 0; i < local.width; i += lanes(f)) {
    const auto east = hn::LoadU(f, local.x + i);
    const auto north = hn::LoadU(f, local.y + i);
    const auto up = hn::LoadU(f, local.z + i);
    const auto sin_l = hn::LoadU(f, sin_longitude + i);
    const auto cos_l = hn::LoadU(f, cos_longitude + i);
    const auto from_axis = dot(up, cos_p, hn::Neg(north), sin_p);
    hn::StoreU(dot(from_axis, cos_l, hn::Neg(east), sin_l), f, turned[0] + i);
    hn::StoreU(dot(from_axis, sin_l, east, cos_l), f, turned[1] + i);
    hn::StoreU(dot(up, sin_p, north, cos_p), f, turned[2] + i);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(spherical_normals);
HWY_EXPORT(to_object_space);

namespace {

constexpr double kPi = std::numbers::pi;

/// Georeferencing is often written with few digits, so "equal" means within a tenth of a pixel.
bool within_tenth(double a, double b, double step) { return std::abs(a - b) < std::abs(step) / 10; }

/// Wraps where the columns close the circle, and crosses each pole that the rows then reach.
Edges edges_of(const Graticule& grid, Size size) {
  const double step_l = std::abs(grid.longitude_step);
  const double step_p = std::abs(grid.latitude_step);
  const bool repeats_first = within_tenth((size.width - 1) * step_l, 2 * kPi, step_l);
  if (!repeats_first && !within_tenth(size.width * step_l, 2 * kPi, step_l)) return {};

  const double sign = grid.latitude_step < 0 ? 1 : -1;
  const double first_gap = kPi / 2 - sign * grid.first_latitude;
  const double last_gap = kPi - first_gap - (size.height - 1) * step_p;
  const bool on_poles = within_tenth(first_gap, 0, step_p) || within_tenth(last_gap, 0, step_p);
  const auto rule = [&](double gap) {
    const double gap_at_pole = on_poles ? 0 : step_p / 2;
    return within_tenth(gap, gap_at_pole, step_p) ? Edge::pole : Edge::extrapolate;
  };
  return {.x = {.first = Edge::wrap, .last = Edge::wrap, .samples_on_ends = repeats_first},
          .y = {.first = rule(first_gap), .last = rule(last_gap), .samples_on_ends = on_poles}};
}

class SphericalKernel final : public Kernel {
 public:
  SphericalKernel(Size size, const SphericalSettings& settings)
      : Kernel(size),
        grid_(settings.graticule.value_or(Graticule::of_globe(size, Registration::pixel))),
        edges_(edges_of(grid_, size)),
        unit_(std::max(std::abs(settings.radius), std::abs(settings.amplitude))),
        base_(settings.radius / unit_),
        gain_(settings.amplitude / unit_),
        filter_(settings.stencil, {gain_, gain_ / grid_.latitude_step}) {
    if (!(unit_ > 0)) throw Error("the sphere has no size; give a positive radius");
    if (settings.space == Space::tangent) return;
    longitudes_ = Rows<float>(size.width + 2, 2);
    for (int x = -1; x <= size.width; ++x) {
      const double longitude = grid_.first_longitude + x * grid_.longitude_step;
      longitudes_[0][x + 1] = static_cast<float>(std::sin(longitude));
      longitudes_[1][x + 1] = static_cast<float>(std::cos(longitude));
    }
  }

  [[nodiscard]] Footprint footprint(const Rect& area) const override {
    int widest = 1;
    for (int y = area.y - filter_.extent.radius; y < area.bottom() + filter_.extent.radius; ++y) {
      widest = std::max(widest, east_difference(y).reach);
    }
    return {
        .columns = filter_.extent.reach - 1 + widest, .rows = filter_.extent.reach, .corners = true, .edges = edges_};
  }

  [[nodiscard]] size_t scratch_bytes(const Rect& area) const override {
    return SlopeRows::scratch_bytes(filter_, footprint(area), area.width) + 2 * NormalBuffer::bytes(area.width);
  }

  void bake(RowReader& surface, const Rect& area, const RowSink& sink) const override {
    SlopeRows rows(filter_, {.surface = surface,
                             .size = size(),
                             .footprint = footprint(area),
                             .area = area,
                             .difference_at = [this](int y) { return east_difference(y); }});
    const NormalBuffer normals(area.width);
    const Rows<float> turned(area.width, longitudes_.empty() ? 0 : 3);
    for (int y = area.y; y < area.bottom(); ++y) {
      const SlopeRow slopes = rows.next();
      const Parallel parallel{.base = static_cast<float>(base_),
                              .gain = static_cast<float>(gain_),
                              .north_scale = static_cast<float>(-gain_ / grid_.latitude_step)};
      if (!HWY_DYNAMIC_DISPATCH(spherical_normals)(slopes, parallel, area.width, normals)) {
        throw Error(
            "the surface reaches the sphere's centre in row " + std::to_string(y) +
            ", where a depth times the amplitude exceeds the radius; give the radius in the heights' unit, such as "
            "metres, or lower the amplitude");
      }
      const NormalRow local = normals.row(slopes.value);
      sink(y, turned.empty() ? local : in_object_space(local, area.x, y, turned));
    }
  }

 private:
  /// `local` starts at the pixel (x, y). The result's vectors lie in `turned`.
  [[nodiscard]] NormalRow in_object_space(const NormalRow& local, int x, int y, const Rows<float>& turned) const {
    const Position position{.sin_latitude = static_cast<float>(std::sin(latitude(y))),
                            .cos_latitude = static_cast<float>(std::cos(latitude(y))),
                            .sin_longitude = longitudes_[0] + x + 1,
                            .cos_longitude = longitudes_[1] + x + 1};
    HWY_DYNAMIC_DISPATCH(to_object_space)(local, position, turned);
    return {.width = local.width,
            .x = turned[0],
            .y = turned[1],
            .z = turned[2],
            .mask = local.mask,
            .value = local.value,
            .local = {local.x, local.y, local.z}};
  }

  /// Continues past a pole, where its cosine turns negative as the half-turned rows need.
  [[nodiscard]] double latitude(int y) const { return grid_.first_latitude + y * grid_.latitude_step; }

  /// Towards the poles the difference widens to keep its length on the ground. It divides by the chord,
  /// not the arc, which is what makes it exact for a tilted plane through the pole.
  [[nodiscard]] RowDifference east_difference(int y) const {
    const double step_l = std::abs(grid_.longitude_step);
    const double step_p = std::abs(grid_.latitude_step);
    // Past an open border the heights are extrapolated, which holds only for a small angle.
    const double widest_angle = edges_.x.first == Edge::wrap ? kPi / 2 : 0.03;
    const int columns_in_angle = static_cast<int>(widest_angle / step_l + 1e-6);  // an exact multiple may round down
    const int widest = std::clamp(columns_in_angle, 1, std::max(1, size().width / 2));
    RowDifference difference;
    double cos_p = std::cos(latitude(y));
    if (within_tenth(cos_p, 0, std::min(step_p, 1.0))) {
      // A row on the pole is one point. The next row crosses the pole in every direction.
      difference.row_offset = y < size().height / 2 ? 1 : -1;
      difference.reach = widest;
      cos_p = std::cos(latitude(y + difference.row_offset));
    } else {
      const double columns = std::round(step_p / (step_l * std::abs(cos_p)));
      difference.reach = static_cast<int>(std::clamp<double>(columns, 1, widest));
    }
    const double half_chord = std::sin(difference.reach * grid_.longitude_step) * cos_p;
    difference.scale = std::abs(half_chord) > 1e-14 ? 1 / half_chord : 0;
    return difference;
  }

  Graticule grid_;
  Edges edges_;
  double unit_;  ///< keeps lengths near 1, whatever the planet's size
  double base_;
  double gain_;
  SlopeFilter filter_;
  Rows<float> longitudes_;  ///< sine and cosine by column, from one before the first; empty in tangent space
};

}  // namespace

Graticule Graticule::of_globe(Size size, Registration registration) {
  if (registration == Registration::grid) {
    return {.first_longitude = -kPi,
            .first_latitude = kPi / 2,
            .longitude_step = 2 * kPi / std::max(1, size.width - 1),
            .latitude_step = -kPi / std::max(1, size.height - 1)};
  }
  const double step_l = 2 * kPi / size.width;
  const double step_p = kPi / size.height;
  return {.first_longitude = step_l / 2 - kPi,
          .first_latitude = kPi / 2 - step_p / 2,
          .longitude_step = step_l,
          .latitude_step = -step_p};
}

std::unique_ptr<Kernel> spherical_kernel(Size size, const SphericalSettings& settings) {
  return std::make_unique<SphericalKernel>(size, settings);
}

}  // namespace normbake
#endif
