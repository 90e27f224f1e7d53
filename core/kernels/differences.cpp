#include "core/kernels/differences.h"

#include <algorithm>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/differences.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

using NarrowFloats = hn::Rebind<float, Doubles>;
using DoubleVector = hn::Vec<Doubles>;

HWY_INLINE DoubleVector scaled_change(const double* from, const double* to, double scale) {
  const Doubles d;
  return hn::Mul(hn::Sub(hn::LoadU(d, to), hn::LoadU(d, from)), hn::Set(d, scale));
}

/// NaN where no two of the three heights give a difference.
HWY_INLINE DoubleVector change_among_holes(const DifferenceLine& line, int i) {
  const auto ahead = scaled_change(line.centre + i, line.after + i, line.scale);
  const auto behind = scaled_change(line.before + i, line.centre + i, line.scale);
  const auto one_sided = hn::IfThenElse(hn::IsNaN(ahead), behind, ahead);
  if (line.forward) return one_sided;
  const auto central = scaled_change(line.before + i, line.after + i, line.scale / 2);
  return hn::IfThenElse(hn::IsNaN(central), one_sided, central);
}

template <class V>
HWY_INLINE V clamped(V v, V limit) {
  return hn::Min(hn::Max(v, hn::Neg(limit)), limit);
}

HWY_INLINE DoubleVector excess(DoubleVector change, double limit) {
  const Doubles d;
  const auto finite = bounded(d, change);
  return hn::Sub(finite, clamped(finite, hn::Set(d, limit)));
}

bool plain_doubles(const DifferenceLine& line, double limit, int count, double* HWY_RESTRICT out) {
  const Doubles d;
  const double* from = line.from();
  const double* to = line.after;
  const double scale = line.plain_scale();
  auto holes = hn::FirstN(d, 0);
  for (int i = 0; i < count; i += lanes(d)) {
    const auto change = scaled_change(from + i, to + i, scale);
    holes = hn::Or(holes, hn::IsNaN(change));
    hn::StoreU(excess(change, limit), d, out + i);
  }
  return hn::AllFalse(d, holes);
}

Irregularities irregular_doubles(const DifferenceLine& given, double limit, int count, double* HWY_RESTRICT out,
                                 double* HWY_RESTRICT weights) {
  const Doubles d;
  const DifferenceLine line = given;
  auto holes = hn::FirstN(d, 0);
  for (int i = 0; i < count; i += lanes(d)) {
    const auto change = change_among_holes(line, i);
    const auto unknown = hn::IsNaN(change);
    holes = hn::Or(holes, unknown);
    hn::StoreU(excess(hn::IfThenZeroElse(unknown, change), limit), d, out + i);
    hn::StoreU(hn::IfThenZeroElse(unknown, hn::Set(d, 1)), d, weights + i);
  }
  return {.holes = !hn::AllFalse(d, holes), .clamped = false};
}

bool plain_floats(const DifferenceLine& line, float limit, int count, float* HWY_RESTRICT out) {
  const NarrowFloats f;
  const double* from = line.from();
  const double* to = line.after;
  const double scale = line.plain_scale();
  auto regular = hn::FirstN(f, lanes(f));
  for (int i = 0; i < count; i += lanes(f)) {
    const auto change = hn::DemoteTo(f, scaled_change(from + i, to + i, scale));
    regular = hn::And(regular, hn::Lt(hn::Abs(change), hn::Set(f, limit)));  // false for NaN too
    hn::StoreU(change, f, out + i);
  }
  return hn::AllTrue(f, regular);
}

Irregularities irregular_floats(const DifferenceLine& given, float limit, int count, float* HWY_RESTRICT out,
                                float* HWY_RESTRICT weights) {
  const NarrowFloats f;
  const DifferenceLine line = given;
  auto holes = hn::FirstN(f, 0);
  auto steep = holes;
  for (int i = 0; i < count; i += lanes(f)) {
    const auto change = hn::DemoteTo(f, change_among_holes(line, i));
    const auto unknown = hn::IsNaN(change);
    holes = hn::Or(holes, unknown);
    steep = hn::Or(steep, hn::Ge(hn::Abs(change), hn::Set(f, limit)));
    hn::StoreU(clamped(hn::IfThenZeroElse(unknown, change), hn::Set(f, limit)), f, out + i);
    hn::StoreU(hn::IfThenZeroElse(unknown, hn::Set(f, 1)), f, weights + i);
  }
  return {.holes = !hn::AllFalse(f, holes), .clamped = !hn::AllFalse(f, steep)};
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(plain_doubles);
HWY_EXPORT(irregular_doubles);
HWY_EXPORT(plain_floats);
HWY_EXPORT(irregular_floats);

namespace {

/// The footprint is that of the widest level; a narrower one needs less.
int margin_for(const Footprint& footprint, Extent extent) { return footprint.columns - footprint.rows + extent.reach; }

/// With a spare cell at each end.
int padded_width(int width, int margin) { return width + 2 * margin + 2; }

}  // namespace

HeightWindow::HeightWindow(const SlopeSource& source, Extent extent, bool forward)
    : source_(source),
      extent_(extent),
      forward_(forward),
      margin_(margin_for(source.footprint, extent)),
      padded_(source.surface, source.size, source.footprint.edges, source.area.x - margin_,
              source.area.width + 2 * margin_),
      heights_(padded_width(source.area.width, margin_), 3),
      next_row_(std::numeric_limits<int>::min()) {}

size_t HeightWindow::scratch_bytes(const Footprint& footprint, Extent extent, int width) {
  const int rows = 5;  // the ring of three, and two in `PaddedRows`
  const int margin = margin_for(footprint, extent);
  constexpr size_t kEdgeTermBytes = 96;  // for a column beyond the border, in a growing vector of `PaddedRows`
  return Rows<double>::bytes(padded_width(width, margin), rows) + kEdgeTermBytes * 2 * margin;
}

std::array<DifferenceLine, 2> HeightWindow::lines_at(int y) {
  // The outermost differences of a row or column that is only smoothed across reach one pixel past the
  // footprint. No filter uses them, so that pixel repeats its neighbour and is not read from the surface.
  const Rect needed = source_.area.grown(0, extent_.reach);
  if (next_row_ != y + 1) next_row_ = y - 1;
  for (; next_row_ <= y + 1; ++next_row_) {
    if (next_row_ >= needed.y && next_row_ < needed.bottom()) read_row(next_row_);
  }
  const auto line = [&](int row) {
    const int known_row = std::clamp(row, needed.y, needed.bottom() - 1);
    return heights_.ring(known_row) + 1 + margin_ - extent_.radius;
  };
  const RowDifference across = source_.difference_at(y);
  const double* centre = line(y + across.row_offset);
  const DifferenceLine right{.before = centre - across.reach,
                             .centre = centre,
                             .after = centre + across.reach,
                             .forward = forward_ && across.reach == 1,
                             .scale = across.scale};
  const DifferenceLine up{
      .before = line(y - 1), .centre = line(y), .after = line(y + 1), .forward = forward_, .scale = -1};
  return {right, up};
}

void HeightWindow::read_row(int y) {
  double* first = heights_.ring(y) + 1;
  double* end = first + source_.area.width + 2 * margin_;
  padded_.read(y, first);
  // Zeros in the spare cells and the slack would look like cliffs.
  first[-1] = first[0];
  std::fill_n(end, kRowSlack, end[-1]);
}

bool plain_differences(const DifferenceLine& line, float limit, int count, float* out) {
  return HWY_DYNAMIC_DISPATCH(plain_floats)(line, limit, count, out);
}

bool plain_differences(const DifferenceLine& line, float limit, int count, double* out) {
  return HWY_DYNAMIC_DISPATCH(plain_doubles)(line, limit, count, out);
}

Irregularities irregular_differences(const DifferenceLine& line, float limit, int count, float* out, float* weights) {
  return HWY_DYNAMIC_DISPATCH(irregular_floats)(line, limit, count, out, weights);
}

Irregularities irregular_differences(const DifferenceLine& line, float limit, int count, double* out, double* weights) {
  return HWY_DYNAMIC_DISPATCH(irregular_doubles)(line, limit, count, out, weights);
}

}  // namespace normbake
#endif
