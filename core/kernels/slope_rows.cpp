#include "core/kernels/slope_rows.h"

#include <algorithm>
#include <utility>

namespace normbake {

SlopeRows::SlopeRows(const SlopeFilter& filter, SlopeSource source)
    : filter_(filter),
      source_(std::move(source)),
      narrow_(filter, source_),
      sums_(source_.area.width, 2),
      next_row_(source_.area.y) {
  for (const auto& level : filter.wide_levels) wide_.emplace_back(filter, level, source_);
}

size_t SlopeRows::scratch_bytes(const SlopeFilter& filter, const Footprint& footprint, int width) {
  size_t bytes = NarrowRows::scratch_bytes(filter, footprint, width) + Rows<float>::bytes(width, 2);
  for (const auto& level : filter.wide_levels) bytes += BlockRows<float>::scratch_bytes(level, footprint, width);
  return bytes + SteepRows::scratch_bytes(filter, footprint, width);
}

SlopeRow SlopeRows::next() {
  const int y = next_row_++;
  const SlopeRow narrow = narrow_.next();
  bool steep = y < narrow_.clamped_until();
  if (!steep && wide_.empty()) return narrow;

  std::copy_n(narrow.right, source_.area.width, sums_[0]);
  std::copy_n(narrow.up, source_.area.width, sums_[1]);
  for (BlockRows<float>& level : wide_) {
    level.add_share(y, sums_);
    steep |= y < level.clamped_until();
  }
  if (steep && !filter_.steep_levels.empty()) {
    if (!steep_) steep_.emplace(filter_, source_);
    steep_->add_to(y, sums_);
  }
  return {.right = sums_[0], .up = sums_[1], .value = narrow.value};
}

}  // namespace normbake
