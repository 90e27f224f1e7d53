#pragma once

#include <vector>

#include "core/horizons/height_feed.h"

namespace normbake {

/// What the search of one area holds.
///
/// Rows must be kept from the moment they are read for the farthest tier until the nearest has used them. So the tiers
/// with thinned heights get a feed of their own, and only a few rows are ever held at full size.
struct SearchLayout {
  struct TierPlace {
    Rect nodes;
    size_t feed;
    size_t window;
  };

  SearchLayout(const SearchPattern& pattern, const Rect& area);

  int first_column;                       ///< of the pixels: odd
  std::vector<HeightFeed::Layout> feeds;  ///< the first window of the first is for the near rays
  std::vector<TierPlace> tiers;           ///< in the pattern's order
};

}  // namespace normbake
