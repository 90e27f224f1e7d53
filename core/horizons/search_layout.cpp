#include "core/horizons/search_layout.h"

#include <algorithm>

#include "core/horizons/grid_steps.h"

namespace normbake {
namespace {

/// Nodes are interpolated in pairs, which start at odd columns.
int odd_down(int position) { return 2 * steps_down(position - 1, 2) + 1; }

/// The nodes around those of a grid twice as fine, and at least one column before them, as `TierRows` wants.
Rect coarser(const Rect& fine) {
  const int x = odd_down(steps_down(fine.x - 1, 2) - 1);
  const int y = steps_down(fine.y - 1, 2);
  return {x, y, steps_down(fine.right(), 2) + 1 - x, steps_down(fine.bottom(), 2) + 1 - y};
}

/// `lead` is how far its feed reads ahead of the area's row.
PhasedRows::Layout window_for(const Rect& area, const Rect& nodes, const Tier& tier, int lead) {
  const int phases = tier.rays();
  const int margin = steps_up(tier.reach, tier.spacing);
  const int top = steps_down(area.y - tier.reach, tier.pitch);
  const int rows = steps_up(area.bottom() + tier.reach, tier.pitch) - top;
  return {.pitch = tier.pitch,
          .phases = phases,
          .extent = {(nodes.x - margin) * phases, top, (nodes.width + 2 * margin) * phases, rows},
          .kept = std::min(rows, steps_up(lead + tier.reach, tier.pitch) + 1)};
}

}  // namespace

SearchLayout::SearchLayout(const SearchPattern& pattern, const Rect& area) : first_column(odd_down(area.x)) {
  const auto feed_of = [](const Tier& tier) -> size_t { return tier.pitch == 1 ? 0 : 1; };
  std::vector<int> leads{pattern.near_reach};
  for (const Tier& tier : pattern.tiers) {
    leads.resize(feed_of(tier) + 1);
    leads.back() = tier.reach;
  }
  for (const int lead : leads) feeds.push_back({.read = area.grown(lead, lead), .windows = {}});

  // The near rays work on the same pairs of pixels, so their window is like that of the first tier.
  const Tier near{.spacing = 2, .pitch = 1, .reach = pattern.near_reach + 1, .crossings = {}};
  feeds[0].windows.push_back(window_for(area, coarser(area), near, leads[0]));
  Rect nodes = area;
  for (const Tier& tier : pattern.tiers) {
    nodes = coarser(nodes);
    const size_t feed = feed_of(tier);
    tiers.push_back({.nodes = nodes, .feed = feed, .window = feeds[feed].windows.size()});
    feeds[feed].windows.push_back(window_for(area, nodes, tier, leads[feed]));
  }
}

}  // namespace normbake
