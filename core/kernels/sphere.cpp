#include "normbake/sphere.h"

#include <algorithm>
#include <cmath>

#include "core/rows.h"
#include "normbake/error.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/sphere.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

/// `us` and `v` are X/a and Y/b. `weights` are proportional to 1/a, 1/b and 1/e. The mask is already in `out`.
void spheroid_normals(const double* us, double v, const std::array<float, 3>& weights, int width,
                      const NormalBuffer& out) {
  float* const xs = out.x();
  float* const ys = out.y();
  float* const zs = out.z();
  const float* const masks = out.mask();

  // 1 - u² - v² cancels towards the rim, so it needs doubles.
  const Doubles d;
  const hn::Rebind<float, Doubles> narrow;
  for (int i = 0; i < width; i += lanes(d)) {
    const auto u = hn::LoadU(d, us + i);
    hn::StoreU(hn::DemoteTo(narrow, u), narrow, xs + i);
    hn::StoreU(hn::DemoteTo(narrow, hn::Max(hn::Sub(hn::Set(d, 1 - v * v), hn::Mul(u, u)), hn::Zero(d))), narrow,
               zs + i);
  }

  const Floats f;
  const auto y = hn::Set(f, static_cast<float>(v) * weights[1]);
  const auto weight_x = hn::Set(f, weights[0]);
  const auto weight_z = hn::Set(f, weights[2]);
  for (int i = 0; i < width; i += lanes(f)) {
    const auto covered = hn::Gt(hn::LoadU(f, masks + i), hn::Zero(f));
    const auto x = hn::Mul(hn::LoadU(f, xs + i), weight_x);
    const auto z = hn::Mul(hn::Sqrt(hn::LoadU(f, zs + i)), weight_z);
    const auto to_unit = inverse_sqrt(hn::Add(dot(x, x, y, y), hn::Mul(z, z)));
    hn::StoreU(hn::IfThenElseZero(covered, hn::Mul(x, to_unit)), f, xs + i);
    hn::StoreU(hn::IfThenElseZero(covered, hn::Mul(y, to_unit)), f, ys + i);
    hn::StoreU(hn::IfThenElse(covered, hn::Mul(z, to_unit), hn::Set(f, 1)), f, zs + i);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(spheroid_normals);

namespace {

/// Half the unit circle's chord at distance `v` from its centre.
double half_chord(double v) { return std::sqrt(std::max(0.0, (1 - v) * (1 + v))); }

/// The area of the unit circle within [u0, u1] by [0, v]; negative if v is.
double area_up_to(double u0, double u1, double v) {
  const double height = std::min(std::abs(v), 1.0);
  const double flat = half_chord(height);
  // Under the arc from a to b: a trapezoid and a circular segment, which stay accurate on huge circles.
  const auto under_arc = [](double a, double b) {
    if (a >= b) return 0.0;
    const double angle = 2 * std::asin(std::min(1.0, std::hypot(b - a, half_chord(b) - half_chord(a)) / 2));
    return (b - a) * (half_chord(a) + half_chord(b)) / 2 + (angle - std::sin(angle)) / 2;
  };
  const double area = under_arc(std::max(u0, -1.0), std::min(u1, -flat)) +
                      height * std::max(0.0, std::min(u1, flat) - std::max(u0, -flat)) +
                      under_arc(std::max(u0, flat), std::min(u1, 1.0));
  return std::copysign(area, v);
}

class SphereKernel final : public Kernel {
 public:
  SphereKernel(Size size, const SphereSettings& settings) : Kernel(size) {
    const double radius = std::min(size.width, size.height) / 2.0;
    const auto axes = settings.semi_axes.value_or(std::array{radius, radius, radius});
    const auto center = settings.center.value_or(std::array{size.width / 2.0, size.height / 2.0});
    const double shortest = *std::min_element(axes.begin(), axes.end());
    if (!(shortest > 0)) throw Error("a spheroid's semi-axes must be positive");
    a_ = axes[0];
    b_ = axes[1];
    center_x_ = center[0];
    center_y_ = center[1];
    for (size_t k = 0; k < axes.size(); ++k) weights_[k] = static_cast<float>(shortest / axes[k]);
  }

  [[nodiscard]] Footprint footprint(const Rect& /*area*/) const override { return {}; }

  [[nodiscard]] size_t scratch_bytes(const Rect& area) const override {
    return Rows<double>::bytes(area.width, 1) + NormalBuffer::bytes(area.width);
  }

  void bake(RowReader& /*surface*/, const Rect& area, const RowSink& sink) const override {
    const Rows<double> us(area.width, 1);
    for (int i = 0; i < area.width; ++i) us[0][i] = (area.x + i + 0.5 - center_x_) / a_;
    const NormalBuffer normals(area.width);
    for (int y = area.y; y < area.bottom(); ++y) {
      cover_row(area, y, normals.mask());
      HWY_DYNAMIC_DISPATCH(spheroid_normals)(us[0], (center_y_ - y - 0.5) / b_, weights_, area.width, normals);
      sink(y, normals.row());
    }
  }

 private:
  /// Writes each pixel's covered share. Only pixels that the outline crosses need the exact area.
  void cover_row(const Rect& area, int y, float* mask) const {
    std::fill_n(mask, area.width, 0.0F);
    const double top = (center_y_ - y) / b_;
    const double bottom = (center_y_ - y - 1) / b_;
    const double outer = a_ * half_chord(std::clamp(0.0, bottom, top));
    const double inner = a_ * half_chord(std::max(std::abs(top), std::abs(bottom)));
    if (outer == 0) return;
    const auto column = [&](double x) { return static_cast<int>(std::clamp<double>(x, area.x, area.right())); };
    const int full_begin = column(std::ceil(center_x_ - inner));
    const int full_end = std::max(full_begin, column(std::floor(center_x_ + inner)));
    std::fill(mask + full_begin - area.x, mask + full_end - area.x, 1.0F);
    for (const auto& [begin, end] : {std::pair{column(std::floor(center_x_ - outer)), full_begin},
                                     std::pair{full_end, column(std::ceil(center_x_ + outer))}}) {
      for (int x = begin; x < end; ++x) {
        const double u0 = (x - center_x_) / a_;
        const double u1 = (x + 1 - center_x_) / a_;
        const double share = (area_up_to(u0, u1, top) - area_up_to(u0, u1, bottom)) * a_ * b_;
        mask[x - area.x] = static_cast<float>(std::clamp(share, 0.0, 1.0));
      }
    }
  }

  double a_ = 0;
  double b_ = 0;
  double center_x_ = 0;
  double center_y_ = 0;
  std::array<float, 3> weights_{};
};

}  // namespace

std::unique_ptr<Kernel> sphere_kernel(Size size, const SphereSettings& settings) {
  return std::make_unique<SphereKernel>(size, settings);
}

}  // namespace normbake
#endif
