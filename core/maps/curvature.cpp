#include "core/maps/curvature.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/maps/curvature.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

#ifndef NORMBAKE_CURVATURE_TYPES
#define NORMBAKE_CURVATURE_TYPES
namespace normbake {
namespace {

/// One row of local normals.
struct Tilts {
  const float* east;
  const float* north;
  const float* mask;

  [[nodiscard]] Tilts moved(int columns) const { return {east + columns, north + columns, mask + columns}; }
};

}  // namespace
}  // namespace normbake
#endif

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

/// How much the normals' part along `axis` grows from one pixel to the next along it.
HWY_INLINE FloatVector change_along(const std::array<float, 2>& axis, const Tilts& before, const Tilts& centre,
                                    const Tilts& after, int i) {
  const Floats f;
  const auto part_of = [&](const Tilts& row) HWY_ATTR {
    return dot(hn::LoadU(f, row.east + i), hn::Set(f, axis[0]), hn::LoadU(f, row.north + i), hn::Set(f, axis[1]));
  };
  const auto has_before = hn::Gt(hn::LoadU(f, before.mask + i), hn::Zero(f));
  const auto has_after = hn::Gt(hn::LoadU(f, after.mask + i), hn::Zero(f));
  const auto own = part_of(centre);
  const auto change =
      hn::Sub(hn::IfThenElse(has_after, part_of(after), own), hn::IfThenElse(has_before, part_of(before), own));
  return hn::IfThenElse(hn::And(has_before, has_after), hn::Mul(change, hn::Set(f, 0.5F)), change);
}

void divergence(const std::array<Tilts, 3>& rows, const PixelAxes& given_axes, int width, float* HWY_RESTRICT out) {
  const Floats f;
  const auto [above, centre, below] = rows;
  const PixelAxes axes = given_axes;
  for (int i = 0; i < width; i += lanes(f)) {
    const auto sum = hn::Add(change_along(axes.right, centre.moved(-1), centre, centre.moved(1), i),
                             change_along(axes.up, below, centre, above, i));
    hn::StoreU(hn::IfThenElseZero(hn::Gt(hn::LoadU(f, centre.mask + i), hn::Zero(f)), sum), f, out + i);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(divergence);

Rect CurvatureRows::area_needed(const Rect& area, Size size, const Edges& edges) {
  // Extrapolated heights have no curvature to speak of, and beyond a pole north is south.
  const auto beyond = [](Edge edge) { return edge == Edge::extrapolate || edge == Edge::pole ? 0 : 1; };
  const Rect known{.x = -beyond(edges.x.first),
                   .y = -beyond(edges.y.first),
                   .width = size.width + beyond(edges.x.first) + beyond(edges.x.last),
                   .height = size.height + beyond(edges.y.first) + beyond(edges.y.last)};
  return area.grown(1, 1).clipped(known);
}

size_t CurvatureRows::scratch_bytes(int width) { return Rows<float>::bytes(width + 2, 3 * kParts + 1); }

CurvatureRows::CurvatureRows(const Rect& area, const Rect& needed, const PixelAxes& axes, Sink sink)
    : area_(area),
      needed_(needed),
      axes_(axes),
      sink_(std::move(sink)),
      ring_(area.width + 2, 3 * kParts),
      curvature_(area.width, 1) {}

void CurvatureRows::push(int y, const NormalRow& row) {
  const std::array<const float*, kParts> parts{row.x,     row.y,        row.z,        row.mask,
                                               row.value, row.local[0], row.local[1], row.local[2]};
  for (int part = 0; part < kParts; ++part) {
    if (parts[part] != nullptr) std::copy_n(parts[part], needed_.width, part_of(y, part) + (needed_.x - area_.x));
  }
  if (y > area_.y) finish_row(y - 1, row);
  if (y + 1 == area_.bottom() && y + 1 == needed_.bottom()) {
    std::fill_n(part_of(y + 1, kMask), area_.width, 0.0F);
    finish_row(y, row);
  }
}

/// `model` says which parts there are.
void CurvatureRows::finish_row(int y, const NormalRow& model) {
  const bool has_local = model.local[0] != nullptr;
  const auto tilts_of = [&](int row) {
    return Tilts{part_of(row, has_local ? kLocalX : kX), part_of(row, has_local ? kLocalY : kY), part_of(row, kMask)};
  };
  HWY_DYNAMIC_DISPATCH(divergence)({tilts_of(y - 1), tilts_of(y), tilts_of(y + 1)}, axes_, area_.width, curvature_[0]);

  NormalRow normals{
      .width = area_.width, .x = part_of(y, kX), .y = part_of(y, kY), .z = part_of(y, kZ), .mask = part_of(y, kMask)};
  if (model.value != nullptr) normals.value = part_of(y, kValue);
  if (has_local) normals.local = {part_of(y, kLocalX), part_of(y, kLocalY), part_of(y, kLocalZ)};
  sink_(y, normals, curvature_[0]);
}

}  // namespace normbake
#endif
