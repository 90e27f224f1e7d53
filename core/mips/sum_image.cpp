#include "core/mips/sum_image.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/mips/sum_image.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

/// Touches nothing past the ends, which may be another thread's.
void add_quarters_of_pairs(const float* in, int width, float* HWY_RESTRICT out) {
  const Floats f;
  int i = 0;
  for (; i + 2 * lanes(f) <= width; i += 2 * lanes(f), out += lanes(f)) {
    FloatVector first;
    FloatVector second;
    hn::LoadInterleaved2(f, in + i, first, second);
    hn::StoreU(hn::Add(hn::LoadU(f, out), hn::Mul(hn::Add(first, second), hn::Set(f, 0.25F))), f, out);
  }
  for (; i < width; i += 2, ++out) *out += (in[i] + (i + 1 < width ? in[i + 1] : 0)) * 0.25F;
}

void add_coverage(const float* weights, int count, Coverage& coverage) {
  const Floats f;
  auto data = hn::FirstN(f, 0);
  auto voids = data;
  for (int i = 0; i < count; i += lanes(f)) {
    const auto weight = hn::LoadU(f, weights + i);
    const auto counts = hn::FirstN(f, std::min(count - i, lanes(f)));
    data = hn::Or(data, hn::And(counts, hn::Ge(weight, hn::Set(f, 2 * kLeastWeight))));
    voids = hn::Or(voids, hn::And(counts, hn::Lt(weight, hn::Set(f, 1))));
  }
  coverage.has_data |= !hn::AllFalse(f, data);
  coverage.has_voids |= !hn::AllFalse(f, voids);
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(add_quarters_of_pairs);
HWY_EXPORT(add_coverage);

namespace {

Rect in_whole_pairs(const Rect& area) {
  const Rect half = SumImage::half_of(area);
  return {2 * half.x, 2 * half.y, 2 * half.width, 2 * half.height};
}

}  // namespace

SumImage::SumImage(Planes planes, const Rect& area)
    : planes_(std::move(planes)), area_(in_whole_pairs(area)), rows_(planes_, area_.width, area_.height) {}

size_t SumImage::bytes(const Planes& planes, const Rect& area) {
  const Rect held = in_whole_pairs(area);
  return SumRows::bytes(planes, held.width, held.height);
}

Rect SumImage::half_of(const Rect& area) {
  // A shift rounds down on both sides of 0.
  const int left = area.x >> 1;
  const int top = area.y >> 1;
  return {left, top, ((area.right() + 1) >> 1) - left, ((area.bottom() + 1) >> 1) - top};
}

void SumImage::add_finer_row(const SumRows& finer, int row, int x, int y) const {
  for (int k = 0; k < sums_per_pixel(); ++k) {
    HWY_DYNAMIC_DISPATCH(add_quarters_of_pairs)(finer.sums(row, k), finer.width(), sums(x >> 1, y >> 1, k));
  }
}

SumImage SumImage::halved() const {
  SumImage half(planes_, half_of(area_));
  for (int row = 0; row < area_.height; ++row) half.add_finer_row(rows_, row, area_.x, area_.y + row);
  return half;
}

void SumImage::copy_row(int x, int y, int width, const SumRows& out, int column) const {
  const Rect held = Rect{x, y, width, 1}.clipped(area_);
  for (int k = 0; k < sums_per_pixel(); ++k) {
    float* first = out.sums(0, k) + column;
    if (held.size() != Size{width, 1}) std::fill_n(first, width, 0.0F);
    if (!held.empty()) std::copy_n(sums(held.x, y, k), held.width, first + (held.x - x));
  }
}

void Coverage::add(const float* weights, int count) { HWY_DYNAMIC_DISPATCH(add_coverage)(weights, count, *this); }

}  // namespace normbake
#endif
