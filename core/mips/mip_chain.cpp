#include "core/mips/mip_chain.h"

#include <algorithm>
#include <bit>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/mips/mip_chain.cpp"
#include <hwy/foreach_target.h>

#include "core/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace normbake::HWY_NAMESPACE {
namespace {

void weights_of(const float* mask, int width, float* HWY_RESTRICT weights) {
  const Floats f;
  for (int i = 0; i < width; i += lanes(f)) {
    hn::StoreU(hn::Max(hn::LoadU(f, mask + i), hn::Set(f, kLeastWeight)), f, weights + i);
  }
}

/// NaN counts as 0.
void weigh(const float* values, const float* weights, int width, float* HWY_RESTRICT out) {
  const Floats f;
  for (int i = 0; i < width; i += lanes(f)) {
    const auto weighted = hn::Mul(hn::LoadU(f, values + i), hn::LoadU(f, weights + i));
    hn::StoreU(hn::IfThenZeroElse(hn::IsNaN(weighted), weighted), f, out + i);
  }
}

void add_weighted(const float* in, float weight, int width, float* HWY_RESTRICT sum) {
  const Floats f;
  for (int i = 0; i < width; i += lanes(f)) {
    hn::StoreU(hn::Add(hn::LoadU(f, sum + i), hn::Mul(hn::LoadU(f, in + i), hn::Set(f, weight))), f, sum + i);
  }
}

void fill_where_weightless(const float* weights, float sum, int width, float* sums) {
  const Floats f;
  for (int i = 0; i < width; i += lanes(f)) {
    const auto is_gap = hn::Lt(hn::LoadU(f, weights + i), hn::Set(f, kLeastWeight));
    hn::StoreU(hn::IfThenElse(is_gap, hn::Set(f, sum), hn::LoadU(f, sums + i)), f, sums + i);
  }
}

/// Safe to divide by, even in a row's slack.
HWY_INLINE FloatVector load_weight(const float* weights) {
  return hn::Max(hn::LoadU(Floats(), weights), hn::Set(Floats(), kLeastWeight / 2));
}

HWY_INLINE hn::Mask<Floats> is_masked_out(FloatVector weight) {
  return hn::Lt(weight, hn::Set(Floats(), 2 * kLeastWeight));
}

void resolve_direction(const float* weights, int width, float* HWY_RESTRICT xs, float* HWY_RESTRICT ys,
                       float* HWY_RESTRICT zs) {
  const Floats f;
  const auto one = hn::Set(f, 1);
  for (int i = 0; i < width; i += lanes(f)) {
    const auto per_weight = hn::Div(one, load_weight(weights + i));
    const auto x = hn::Mul(hn::LoadU(f, xs + i), per_weight);
    const auto y = hn::Mul(hn::LoadU(f, ys + i), per_weight);
    const auto z = hn::Mul(hn::LoadU(f, zs + i), per_weight);
    const auto length = hn::Sqrt(hn::Add(dot(x, x, y, y), hn::Mul(z, z)));
    const auto cancelled = hn::Lt(length, hn::Set(f, 1e-6F));
    hn::StoreU(hn::IfThenZeroElse(cancelled, hn::Div(x, length)), f, xs + i);
    hn::StoreU(hn::IfThenZeroElse(cancelled, hn::Div(y, length)), f, ys + i);
    hn::StoreU(hn::IfThenElse(cancelled, one, hn::Div(z, length)), f, zs + i);
  }
}

void resolve_mean(const float* weights, bool nan_if_uncovered, int width, float* HWY_RESTRICT sums) {
  const Floats f;
  for (int i = 0; i < width; i += lanes(f)) {
    const auto weight = load_weight(weights + i);
    const auto mean = hn::Div(hn::LoadU(f, sums + i), weight);
    hn::StoreU(nan_if_uncovered ? hn::IfThenElse(is_masked_out(weight), hn::NaN(f), mean) : mean, f, sums + i);
  }
}

void resolve_coverage(int width, float* weights) {
  const Floats f;
  for (int i = 0; i < width; i += lanes(f)) {
    const auto weight = load_weight(weights + i);
    hn::StoreU(hn::IfThenZeroElse(is_masked_out(weight), hn::Min(weight, hn::Set(f, 1))), f, weights + i);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(weights_of);
HWY_EXPORT(weigh);
HWY_EXPORT(add_weighted);
HWY_EXPORT(fill_where_weightless);
HWY_EXPORT(resolve_direction);
HWY_EXPORT(resolve_mean);
HWY_EXPORT(resolve_coverage);

namespace {

bool is_the_weight(const Plane* plane) { return plane->mip_rule == MipRule::coverage; }

int count_sums(const Planes& planes) {
  int count = 1;
  for (const Plane* plane : planes) {
    if (!is_the_weight(plane)) count += plane->components;
  }
  return count;
}

void add_row(const SumRows& from, int from_row, float share, const SumRows& to, int to_row) {
  for (int k = 0; k < from.sums_per_pixel(); ++k) {
    HWY_DYNAMIC_DISPATCH(add_weighted)(from.sums(from_row, k), share, to.width(), to.sums(to_row, k));
  }
}

}  // namespace

Size mip_size(Size base, int level) { return {std::max(1, base.width >> level), std::max(1, base.height >> level)}; }

int mip_level_count(Size base) {
  return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(base.width, base.height))));
}

SumRows::SumRows(const Planes& planes, int width, int count)
    : weighted_(planes), width_(width), sums_per_pixel_(count_sums(planes)), sums_(width, count * sums_per_pixel_) {
  std::erase_if(weighted_, is_the_weight);
}

size_t SumRows::bytes(const Planes& planes, int width, int count) {
  return Rows<float>::bytes(width, count * count_sums(planes));
}

void SumRows::store(int row, const PlaneRow& base) const {
  float* weights = sums(row, 0);
  HWY_DYNAMIC_DISPATCH(weights_of)(base.values(kMaskPlane), base.width(), weights);
  int index = 1;
  for (const Plane* plane : weighted_) {
    for (int k = 0; k < plane->components; ++k, ++index) {
      if (plane->mip_rule == MipRule::plain_mean) {
        std::copy_n(base.values(*plane, k), base.width(), sums(row, index));
      } else {
        HWY_DYNAMIC_DISPATCH(weigh)(base.values(*plane, k), weights, base.width(), sums(row, index));
      }
    }
  }
}

void SumRows::store(int row, const PlaneRow& base, const Narrowing& narrowing, const SumRows& scratch) const {
  scratch.store(0, base);
  for (int k = 0; k < sums_per_pixel_; ++k) narrowing.apply(scratch.sums(0, k), sums(row, k));
}

void SumRows::fill_gaps(int row, const SumRows& pixel) const {
  // The weights come last, since they show the gaps.
  for (int k = sums_per_pixel_ - 1; k >= 0; --k)
    HWY_DYNAMIC_DISPATCH(fill_where_weightless)(sums(row, 0), *pixel.sums(0, k), width_, sums(row, k));
}

PlaneRow SumRows::resolve(int row) const {
  PlaneRow resolved(width_);
  float* weights = sums(row, 0);
  int index = 1;
  for (const Plane* plane : weighted_) {
    std::array<float*, 3> values{};
    for (int k = 0; k < plane->components; ++k, ++index) values[k] = sums(row, index);
    if (plane->mip_rule == MipRule::direction) {
      HWY_DYNAMIC_DISPATCH(resolve_direction)(weights, width_, values[0], values[1], values[2]);
    } else if (plane->mip_rule != MipRule::plain_mean) {
      const bool nan_if_uncovered = plane->mip_rule == MipRule::masked_mean;
      for (int k = 0; k < plane->components; ++k) {
        HWY_DYNAMIC_DISPATCH(resolve_mean)(weights, nan_if_uncovered, width_, values[k]);
      }
    }
    resolved.add(*plane, {values[0], values[1], values[2]});
  }
  HWY_DYNAMIC_DISPATCH(resolve_coverage)(width_, weights);
  resolved.add(kMaskPlane, {weights});
  return resolved;
}

MipChain::MipChain(Planes planes, const Reduction& reduction, int band_rows, const Rect& stripe)
    : planes_(std::move(planes)), band_rows_(band_rows) {
  const bool is_last = stripe.bottom() == reduction.source.height;
  int source_height = reduction.source.height;
  for (int level = reduction.first_level(); level < reduction.levels; ++level) {
    const Size size = mip_size(reduction.base, level);
    levels_.push_back({.size = size,
                       .source_height = std::exchange(source_height, size.height),
                       .pushed = 2 * (stripe.y >> level),
                       .end_row = is_last ? size.height : stripe.bottom() >> level,
                       .halved = SumRows(planes_, size.width, 1),
                       .band = {.level = level, .first_row = stripe.y >> level}});
  }
}

void MipChain::push(const SumRows& narrowed, int row, std::vector<MipBand>& finished) {
  if (!levels_.empty()) push(0, narrowed, row, finished);
}

void MipChain::push(size_t index, const SumRows& halved, int row, std::vector<MipBand>& finished) {
  Level& level = levels_[index];
  MipBand& band = level.band;
  // In units that make every border whole: a source row is `height` long, a target row `source_height`.
  const int64_t height = level.size.height;
  const int64_t source_end = (level.pushed + 1) * height;
  // A stripe's first row may reach into the row above its own.
  int64_t from = std::max(level.pushed * height, int64_t{band.first_row} * level.source_height);
  ++level.pushed;
  while (from < source_end) {
    const int64_t target_end = (from / level.source_height + 1) * level.source_height;
    const int64_t to = std::min(source_end, target_end);
    const auto share = static_cast<float>(static_cast<double>(to - from) / level.source_height);
    if (band.sums.empty()) band.sums = SumRows(planes_, level.size.width, std::min(band_rows_, level.size.height));
    add_row(halved, row, share, band.sums, band.rows);
    if (to == target_end) complete_row(index, finished);
    from = to;
  }
}

void MipChain::complete_row(size_t index, std::vector<MipBand>& finished) {
  MipBand& band = levels_[index].band;
  if (index + 1 < levels_.size()) {
    const SumRows& halved = levels_[index + 1].halved;
    for (int k = 0; k < halved.sums_per_pixel(); ++k)
      halve_row(band.sums.sums(band.rows, k), band.sums.width(), halved.sums(0, k));
    push(index + 1, halved, 0, finished);
  }
  ++band.rows;
  const int next_row = band.first_row + band.rows;
  if (band.rows == band_rows_ || next_row == levels_[index].size.height) {
    MipBand full = std::exchange(band, {.level = band.level, .first_row = next_row});
    if (next_row <= levels_[index].end_row) finished.push_back(std::move(full));
  }
}

}  // namespace normbake
#endif
