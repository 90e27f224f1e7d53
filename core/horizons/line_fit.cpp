#include "core/horizons/line_fit.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/horizons/line_fit.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

using DoubleVector = hn::Vec<Doubles>;

/// The weighted least-squares line through the heights that are no voids, at its centre.
DoubleVector fitted(std::span<const double> weights, const double* const* centre, int i, bool fills_voids) {
  const Doubles d;
  const int radius = static_cast<int>(weights.size()) - 1;
  auto sum_1 = hn::Zero(d);
  auto sum_x = hn::Zero(d);
  auto sum_xx = hn::Zero(d);
  auto sum_h = hn::Zero(d);
  auto sum_xh = hn::Zero(d);
  for (int k = -radius; k <= radius; ++k) {
    const auto height = hn::LoadU(d, centre[k] + i);
    const auto x = hn::Set(d, k);
    const auto weight = hn::IfThenZeroElse(hn::IsNaN(height), hn::Set(d, weights[std::abs(k)]));
    const auto weighted = hn::IfThenZeroElse(hn::IsNaN(height), hn::Mul(weight, height));
    sum_1 = hn::Add(sum_1, weight);
    sum_x = hn::Add(sum_x, hn::Mul(weight, x));
    sum_xx = hn::Add(sum_xx, hn::Mul(weight, hn::Mul(x, x)));
    sum_h = hn::Add(sum_h, weighted);
    sum_xh = hn::Add(sum_xh, hn::Mul(weighted, x));
  }
  const auto spread = hn::Sub(hn::Mul(sum_1, sum_xx), hn::Mul(sum_x, sum_x));
  const auto line = hn::Div(hn::Sub(hn::Mul(sum_xx, sum_h), hn::Mul(sum_x, sum_xh)), spread);
  // A line is trusted if the heights' variance along it is this share of their mean square distance.
  const auto trusted = hn::Gt(spread, hn::Mul(hn::Set(d, 0.02), hn::Mul(sum_1, sum_xx)));
  const auto own = hn::LoadU(d, centre[0] + i);
  return hn::IfThenElse(fills_voids ? trusted : hn::AndNot(hn::IsNaN(own), trusted), line, own);
}

void fit_lines(std::span<const double> weights, const double* const* centre, bool fills_voids, int count, double* out) {
  const Doubles d;
  for (int i = 0; i < count; i += lanes(d)) {
    const auto own = hn::LoadU(d, centre[0] + i);
    auto sum = hn::Mul(hn::Set(d, weights[0]), own);
    for (int k = 1; k < std::ssize(weights); ++k) {
      const auto pair = hn::Add(hn::LoadU(d, centre[-k] + i), hn::LoadU(d, centre[k] + i));
      sum = hn::Add(sum, hn::Mul(hn::Set(d, weights[k]), pair));
    }
    const auto unknown = fills_voids ? hn::IsNaN(sum) : hn::AndNot(hn::IsNaN(own), hn::IsNaN(sum));
    if (!hn::AllFalse(d, unknown)) sum = hn::IfThenElse(unknown, fitted(weights, centre, i, fills_voids), sum);
    hn::StoreU(sum, d, out + i);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(fit_lines);

LineFit::LineFit(double sigma, bool fills_voids) : weights_{1}, fills_voids_(fills_voids) {
  double sum = 1;
  for (int k = 1; k <= radius_for(sigma); ++k) {
    weights_.push_back(std::exp(-k * k / (2 * sigma * sigma)));
    sum += 2 * weights_.back();
  }
  for (double& weight : weights_) weight /= sum;
}

void LineFit::apply(std::span<const double* const> lines, int count, double* out) const {
  HWY_DYNAMIC_DISPATCH(fit_lines)(weights_, &lines[radius()], fills_voids_, count, out);
}

}  // namespace normbake
#endif
