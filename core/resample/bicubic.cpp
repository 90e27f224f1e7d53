#include "core/resample/bicubic.h"

namespace normbake {
namespace {

/// The control points of the Bezier curve that is `cubic` on `range`. The curve lies between them.
std::array<double, 4> control_points(const Cubic& cubic, const ValueRange& range) {
  const auto slope_at = [&](double s) { return cubic.c[1] + s * (2 * cubic.c[2] + s * 3 * cubic.c[3]); };
  const double third = range.length() / 3;
  const double first = cubic.at(range.low);
  const double last = cubic.at(range.high);
  return {first, first + third * slope_at(range.low), last - third * slope_at(range.high), last};
}

}  // namespace

Cubic Cubic::through(const std::array<double, 4>& values) {
  // Newton's forward differences, multiplied out.
  const double first = values[1] - values[0];
  const double second = (values[2] - values[1]) - first;
  const double third = (values[3] - values[2]) - (values[2] - values[1]) - second;
  return {{values[0], first - second / 2 + third / 3, (second - third) / 2, third / 6}};
}

double Cubic::at(double s) const { return c[0] + s * (c[1] + s * (c[2] + s * c[3])); }

Bicubic::Bicubic(const Nodes& values) {
  std::array<Cubic, 4> rows;
  for (size_t t = 0; t < rows.size(); ++t) rows[t] = Cubic::through(values[t]);
  for (size_t k = 0; k < terms_.size(); ++k)
    terms_[k] = Cubic::through({rows[0].c[k], rows[1].c[k], rows[2].c[k], rows[3].c[k]});
}

Cubic Bicubic::along(double t) const { return {{terms_[0].at(t), terms_[1].at(t), terms_[2].at(t), terms_[3].at(t)}}; }

ValueRange Bicubic::range_over(const ValueRange& s, const ValueRange& t) const {
  Nodes controls{};
  for (size_t k = 0; k < terms_.size(); ++k) controls[k] = control_points(terms_[k], t);
  ValueRange range;
  for (size_t i = 0; i < controls.size(); ++i) {
    const Cubic row{{controls[0][i], controls[1][i], controls[2][i], controls[3][i]}};
    for (const double point : control_points(row, s)) range.include({point, point});
  }
  return range;
}

}  // namespace normbake
