#include "core/horizons/tier_rows.h"

#include <algorithm>
#include <cmath>

#include "core/horizons/grid_steps.h"

namespace normbake {
namespace {
constexpr int kPointRows = 2 * kDirections;  ///< heights and distances
}

TierRows::TierRows(const Tier& tier, const Rect& nodes, HeightFeed& feed, const PhasedRows& window, TierRows* farther)
    : tier_(tier),
      nodes_(nodes),
      feed_(feed),
      window_(window),
      farther_(farther),
      next_row_(nodes.y - 1),  // only for what it carries to the first row
      viewpoints_(nodes.width + 1, 4),
      points_(nodes.width, 2 * kPointRows),
      carried_(nodes.width, kPointRows) {
  for (int ray = 0; ray < tier.rays(); ++ray)
    positions_[ray] = static_cast<float>((std::ceil(tier.centre()) - tier.centre() + ray) / tier.rays());
}

size_t TierRows::scratch_bytes(const Tier& tier, int width) {
  size_t bytes = Rows<float>::bytes(width + 1, 4 + 3 * kPointRows);
  for (const auto& crossings : tier.crossings) bytes += crossings.size() * (tier.rays() + 1) * sizeof(float*);
  return bytes;
}

std::array<PointsAround, kDirections> TierRows::around(int x, int y) {
  const int nearer = steps_down(y, 2);
  const int other = y % 2 == 0 ? nearer - 1 : nearer + 1;
  for (; next_row_ <= std::max(nearer, other); ++next_row_) make_row(next_row_);
  const int column = steps_down(x, 2) - nodes_.x;
  std::array<PointsAround, kDirections> points{};
  for (int k = 0; k < kDirections; ++k) points[k] = {points_of(nearer, k, column), points_of(other, k, column)};
  return points;
}

HorizonPoints TierRows::points_of(int row, int direction, int column) const {
  const int first = row * kPointRows + 2 * direction;
  return {points_.ring(first) + column, points_.ring(first + 1) + column};
}

Viewpoints TierRows::viewpoints_of(int row, int column) const {
  return {viewpoints_.ring(2 * row) + column, viewpoints_.ring(2 * row + 1) + column};
}

void TierRows::make_row(int row) {
  const bool leads_in = row < nodes_.y;
  const bool has_farther = farther_ != nullptr && !leads_in;
  const auto farther = has_farther ? farther_->around(nodes_.x, row) : std::array<PointsAround, kDirections>{};
  feed_.read_through((row - 1) * tier_.spacing + tier_.reach);
  if (leads_in) make_viewpoints(row);
  make_viewpoints(row + 1);
  aim_rays(row);
  const std::vector<const float*> runs = runs_around(row);
  std::array<Sweep, kDirections> sweeps{};
  for (int k = 0; k < kDirections; ++k) {
    const bool upright = tier_.sideways(k).x != 0;
    sweeps[k] = {
        .crossings = tier_.crossings[k],
        .samples = samples_[k].data(),
        .rays = tier_.rays(),
        .positions = positions_.data(),
        .upright = upright,
        .own = viewpoints_of(row, 0),
        .next = upright ? viewpoints_of(row, 1) : viewpoints_of(row + 1, 0),
        .carried = {carried_[2 * k], carried_[2 * k + 1]},
        .out = points_of(row, k, 0),
        .farther = has_farther ? &farther[k] : nullptr,
        .runs = {runs.data() + runs.size() * k / kDirections, runs.data() + runs.size() * (k + 1) / kDirections}};
  }
  sweep_row(sweeps, nodes_.width);
}

void TierRows::make_viewpoints(int row) {
  const int rays = tier_.rays();
  std::vector<WeightedLine> lines;
  const int first = static_cast<int>(std::ceil(tier_.centre())) - rays;
  const auto tent = [&](int sample) { return rays - std::abs(sample - tier_.centre()); };
  for (int y = first; y < first + 2 * rays; ++y) {
    for (int x = first; x < first + 2 * rays; ++x) {
      lines.push_back({.heights = window_.at(nodes_.x * rays + x, row * rays + y),
                       .weight = static_cast<float>(tent(x) * tent(y))});
    }
  }
  find_viewpoints(lines, nodes_.width + 1, viewpoints_of(row, 0));
}

std::vector<const float*> TierRows::runs_around(int row) const {
  const int rays = tier_.rays();
  const int farthest = (tier_.reach - tier_.spacing) / tier_.pitch;
  const int ahead = farthest / rays * rays;
  std::vector<const float*> runs;
  for (int y = rays - farthest; y < farthest; ++y) {
    for (int x = 0; x < rays; ++x) runs.push_back(window_.at(nodes_.x * rays + ahead + x, row * rays + y));
  }
  return runs;
}

void TierRows::aim_rays(int row) {
  const int rays = tier_.rays();
  for (int k = 0; k < kDirections; ++k) {
    const Offset side = tier_.sideways(k);
    samples_[k].resize(tier_.crossings[k].size() * (rays + 1));
    auto sample = samples_[k].begin();
    for (const Crossing& crossing : tier_.crossings[k]) {
      const Offset first{nodes_.x * rays + crossing.first.at.x, row * rays + crossing.first.at.y};
      for (int ray = 0; ray <= rays; ++ray) *sample++ = window_.at(first.x + ray * side.x, first.y + ray * side.y);
    }
  }
}

}  // namespace normbake
