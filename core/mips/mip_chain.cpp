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

/// The weight of a masked-out pixel: nothing beside a real one, yet a wholly masked area keeps its own normals.
constexpr float kLeastWeight = 0x1p-80F;

void weigh(const NormalRow& row, const SumRows& out) {
  const Floats f;
  const std::array planes{row.x, row.y, row.z, row.value != nullptr ? row.value : row.mask};
  for (int i = 0; i < row.width; i += lanes(f)) {
    const auto weight = hn::Max(hn::LoadU(f, row.mask + i), hn::Set(f, kLeastWeight));
    for (int k = 0; k < 4; ++k) {
      const auto weighted = hn::Mul(hn::LoadU(f, planes[k] + i), weight);
      hn::StoreU(hn::IfThenZeroElse(hn::IsNaN(weighted), weighted), f, out.plane(0, k) + i);
    }
    hn::StoreU(weight, f, out.plane(0, 4) + i);
  }
}

void halve_plane(const float* in, int width, float* HWY_RESTRICT out) {
  const Floats f;
  const int half = width / 2;
  if (width == 1) out[0] = in[0];
  for (int i = 0; i < half; i += lanes(f), in += 2 * hn::Lanes(f)) {
    FloatVector first;
    FloatVector second;
    hn::LoadInterleaved2(f, in, first, second);
    auto mean = hn::Mul(hn::Add(first, second), hn::Set(f, 0.5F));
    if (width % 2 == 1) {
      // Pixel i covers (half - i)/half of its first source, all of the second and (i + 1)/half of the third.
      FloatVector third;
      hn::LoadInterleaved2(f, in + 1, second, third);
      const auto index = hn::Add(hn::Iota(f, 0), hn::Set(f, static_cast<float>(i)));
      const auto whole = hn::Set(f, static_cast<float>(half));
      const auto ends = dot(hn::Sub(whole, index), first, hn::Add(index, hn::Set(f, 1)), third);
      mean = hn::Div(hn::Add(ends, hn::Mul(whole, second)), hn::Set(f, static_cast<float>(width)));
    }
    hn::StoreU(mean, f, out + i);
  }
}

void add_weighted(const float* in, float weight, int width, float* HWY_RESTRICT sum) {
  const Floats f;
  for (int i = 0; i < width; i += lanes(f)) {
    hn::StoreU(hn::Add(hn::LoadU(f, sum + i), hn::Mul(hn::LoadU(f, in + i), hn::Set(f, weight))), f, sum + i);
  }
}

void normalise_sums(const SumRows& sums, int row) {
  const Floats f;
  const auto one = hn::Set(f, 1);
  const auto plane = [&](int k) { return sums.plane(row, k); };
  for (int i = 0; i < sums.width(); i += lanes(f)) {
    const auto weight = hn::Max(hn::LoadU(f, plane(4) + i), hn::Set(f, kLeastWeight / 2));
    const auto per_weight = hn::Div(one, weight);
    const auto x = hn::Mul(hn::LoadU(f, plane(0) + i), per_weight);
    const auto y = hn::Mul(hn::LoadU(f, plane(1) + i), per_weight);
    const auto z = hn::Mul(hn::LoadU(f, plane(2) + i), per_weight);
    const auto length = hn::Sqrt(hn::Add(dot(x, x, y, y), hn::Mul(z, z)));
    const auto cancelled = hn::Lt(length, hn::Set(f, 1e-6F));
    const auto masked_out = hn::Lt(weight, hn::Set(f, 2 * kLeastWeight));
    const auto value = hn::Div(hn::LoadU(f, plane(3) + i), weight);
    hn::StoreU(hn::IfThenZeroElse(cancelled, hn::Div(x, length)), f, plane(0) + i);
    hn::StoreU(hn::IfThenZeroElse(cancelled, hn::Div(y, length)), f, plane(1) + i);
    hn::StoreU(hn::IfThenElse(cancelled, one, hn::Div(z, length)), f, plane(2) + i);
    hn::StoreU(hn::IfThenElse(masked_out, hn::NaN(f), value), f, plane(3) + i);
    hn::StoreU(hn::IfThenZeroElse(masked_out, hn::Min(weight, one)), f, plane(4) + i);
  }
}

}  // namespace
}  // namespace normbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace normbake {

HWY_EXPORT(weigh);
HWY_EXPORT(halve_plane);
HWY_EXPORT(add_weighted);
HWY_EXPORT(normalise_sums);

namespace {

void halve_row(const SumRows& from, int from_row, const SumRows& to, int to_row) {
  for (int k = 0; k < SumRows::kPlanes; ++k) {
    HWY_DYNAMIC_DISPATCH(halve_plane)(from.plane(from_row, k), from.width(), to.plane(to_row, k));
  }
}

}  // namespace

Size mip_size(Size base, int level) { return {std::max(1, base.width >> level), std::max(1, base.height >> level)}; }

int mip_level_count(Size base) {
  return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(base.width, base.height))));
}

void SumRows::store_halved(int row, const NormalRow& normals, const SumRows& scratch) const {
  HWY_DYNAMIC_DISPATCH(weigh)(normals, scratch);
  halve_row(scratch, 0, *this, row);
}

NormalRow SumRows::normalise(int row) const {
  HWY_DYNAMIC_DISPATCH(normalise_sums)(*this, row);
  return {width_, plane(row, 0), plane(row, 1), plane(row, 2), plane(row, 4), plane(row, 3)};
}

MipChain::MipChain(Size base, int band_rows) : band_rows_(band_rows) {
  for (int level = 1; level < mip_level_count(base); ++level) {
    const Size size = mip_size(base, level);
    levels_.push_back({size, mip_size(base, level - 1).height, 0, SumRows(size.width, 1), {.level = level}});
  }
}

void MipChain::push(const SumRows& halved, int row, std::vector<MipBand>& finished) {
  if (!levels_.empty()) push(0, halved, row, finished);
}

void MipChain::push(size_t index, const SumRows& halved, int row, std::vector<MipBand>& finished) {
  Level& level = levels_[index];
  MipBand& band = level.band;
  // In units that make every border whole: a source row is `height` long, a target row `source_height`.
  const int64_t height = level.size.height;
  int64_t from = level.pushed++ * height;
  for (const int64_t end = from + height; from < end;) {
    const int64_t target_end = (from / level.source_height + 1) * level.source_height;
    const int64_t to = std::min(end, target_end);
    const auto share = static_cast<float>(static_cast<double>(to - from) / level.source_height);
    from = to;

    if (band.sums.empty()) band.sums = SumRows(level.size.width, std::min(band_rows_, level.size.height));
    for (int k = 0; k < SumRows::kPlanes; ++k) {
      HWY_DYNAMIC_DISPATCH(add_weighted)(halved.plane(row, k), share, level.size.width, band.sums.plane(band.rows, k));
    }
    if (to < target_end) continue;

    if (index + 1 < levels_.size()) {
      halve_row(band.sums, band.rows, levels_[index + 1].halved, 0);
      push(index + 1, levels_[index + 1].halved, 0, finished);
    }
    const int next_row = band.first_row + ++band.rows;
    if (band.rows == band_rows_ || next_row == height) {
      finished.push_back(std::exchange(band, {.level = band.level, .first_row = next_row}));
    }
  }
}

}  // namespace normbake
#endif
