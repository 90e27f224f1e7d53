#include "core/kernels/steep_rows.h"

#include <algorithm>
#include <bit>

#include "core/kernels/block_rows.h"

namespace normbake {
namespace {

/// Every piece reads its halo again, so a wide one calls for larger pieces.
Size piece_size(const SlopeFilter& filter) {
  const auto radius = static_cast<int>(std::bit_floor(static_cast<unsigned>(filter.extent.radius)));
  return {std::max(512, 2 * radius), std::clamp(radius, 16, 256)};
}

/// Whether any difference that the filters reach from the source's area is beyond its limit.
bool has_steep_difference(const SlopeFilter& filter, const SlopeSource& source) {
  const Rect reached = source.area.grown(filter.extent.radius, filter.extent.radius);
  HeightWindow heights(source, filter.extent, filter.forward);
  const Rows<float> unused(reached.width, 2);
  for (int y = reached.y; y < reached.bottom(); ++y) {
    const std::array<DifferenceLine, 2> lines = heights.lines_at(y);
    for (size_t i = 0; i < lines.size(); ++i) {
      if (irregular_differences(lines[i], filter.limits[i], reached.width, unused[0], unused[1]).clamped) return true;
    }
  }
  return false;
}

}  // namespace

SteepRows::SteepRows(const SlopeFilter& filter, const SlopeSource& source)
    : filter_(filter), source_(source), finished_end_(source.area.y) {
  for (Rows<float>& rows : finished_) rows = Rows<float>(source.area.width, piece_size(filter).height);
}

size_t SteepRows::scratch_bytes(const SlopeFilter& filter, const Footprint& footprint, int width) {
  if (filter.steep_levels.empty()) return 0;
  const Size piece = piece_size(filter);
  const int piece_width = std::min(width, piece.width);
  size_t bytes = Rows<float>::bytes(width, 2 * piece.height) + Rows<double>::bytes(piece_width, 2);
  for (const auto& level : filter.steep_levels)
    bytes += BlockRows<double>::scratch_bytes(level, footprint, piece_width);
  return bytes;
}

void SteepRows::add_to(int y, const Rows<float>& slopes) {
  const Rect& area = source_.area;
  if (y >= finished_end_) {
    const Size piece = piece_size(filter_);
    finished_end_ = std::min((y + piece.height) / piece.height * piece.height, area.bottom());
    for (int x = area.x; x < area.right(); x += piece.width)
      smooth(Rect{x, y, piece.width, finished_end_ - y}.clipped(area));
  }
  for (int direction = 0; direction < 2; ++direction) {
    const float* steep = finished_[direction].ring(y);
    float* out = slopes[direction];
    // Adding zero would lose the sign of -0, which an area without steep differences keeps.
    for (int i = 0; i < area.width; ++i) out[i] = steep[i] == 0 ? out[i] : out[i] + steep[i];
  }
}

void SteepRows::smooth(const Rect& piece) {
  SlopeSource source = source_;
  source.area = piece;
  std::vector<BlockRows<double>> levels;
  if (has_steep_difference(filter_, source)) {
    for (const auto& level : filter_.steep_levels) levels.emplace_back(filter_, level, source);
  }
  const Rows<double> sums(piece.width, 2);
  for (int y = piece.y; y < piece.bottom(); ++y) {
    for (BlockRows<double>& level : levels) level.add_share(y, sums);
    for (int direction = 0; direction < 2; ++direction) {
      double* sum = sums[direction];
      float* out = finished_[direction].ring(y) + (piece.x - source_.area.x);
      for (int i = 0; i < piece.width; ++i) out[i] = static_cast<float>(sum[i]);
      std::fill_n(sum, piece.width, 0.0);
    }
  }
}

}  // namespace normbake
