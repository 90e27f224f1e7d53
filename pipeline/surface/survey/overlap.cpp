// Tiles overlap by n if the last n lines of one are the first n of the next, and no other lines there repeat.
#include <cmath>
#include <map>

#include "pipeline/surface/survey/survey.h"

namespace normbake {
namespace {

/// Tiles of 2^n + 1 share one line, and web tiles with a border of 1 or 2 pixels share two or four.
constexpr int kMostOverlap = 8;
/// The search ends after so many borders that have relief but do not tell.
constexpr int kMostUnclearBorders = 16;

/// Parallel to a tile's border, from the border inwards.
using Lines = std::vector<std::vector<double>>;

size_t differences(const std::vector<double>& a, const std::vector<double>& b) {
  size_t count = 0;
  for (size_t i = 0; i < a.size(); ++i) count += a[i] == b[i] || (std::isnan(a[i]) && std::isnan(b[i])) ? 0 : 1;
  return count;
}

/// Whether the lines differ in so many places that two could not be equal by chance.
bool are_distinct(const Lines& lines) {
  const size_t least = std::clamp<size_t>(lines[0].size() / 2, 4, 16);
  for (size_t i = 0; i < lines.size(); ++i) {
    for (size_t k = 0; k < i; ++k) {
      if (differences(lines[i], lines[k]) < least) return false;
    }
  }
  return true;
}

bool is_flat(const Lines& lines) { return lines.empty() || range_of(lines[0]).length() == 0; }

/// Empty if the tile cannot be read.
Lines lines_at_border(Sampler& sampler, size_t tile, const SampleRecipe& recipe, bool columns, bool at_end) {
  const Size size = sampler.rasters()[tile].size;
  const int extent = columns ? size.width : size.height;
  const int count = std::min(kMostOverlap + 1, extent);
  const int first = at_end ? extent - count : 0;
  const Rect area = columns ? Rect{first, 0, count, size.height} : Rect{0, first, size.width, count};
  const std::vector<double> values = sampler.read(tile, recipe, area);
  if (values.empty()) return {};
  Lines lines(count);
  for (size_t i = 0; i < values.size(); ++i) lines[columns ? i % count : i / size.width].push_back(values[i]);
  if (at_end) std::ranges::reverse(lines);
  return lines;
}

/// Nothing if this border does not tell.
std::optional<int> overlap_between(const Lines& before, const Lines& after) {
  const int count = static_cast<int>(std::min(before.size(), after.size()));
  if (count < 3) return std::nullopt;
  int overlap = 0;
  for (int candidate = count - 1; candidate > 0; --candidate) {
    bool fits = true;
    for (int i = 0; i < candidate; ++i) fits = fits && differences(before[candidate - 1 - i], after[i]) == 0;
    if (fits) overlap = candidate;
  }
  if (overlap == 0) return 0;

  // Flat ground, enlarged pixels, stripes and mirrored tiles repeat lines too.
  const bool is_mirrored = differences(before[overlap], after[overlap]) == 0;
  if (is_flat(after) || is_mirrored || !are_distinct(before) || !are_distinct(after)) return std::nullopt;
  return overlap;
}

}  // namespace

int survey_overlap(Sampler& sampler, std::span<const TileAddress> addresses, bool y_runs_up,
                   const std::function<SampleRecipe(const ImageFile&)>& recipe_for) {
  std::map<std::pair<int64_t, int64_t>, size_t> tile_at;
  for (size_t i = 0; i < addresses.size(); ++i) tile_at[{addresses[i].x, addresses[i].y}] = i;
  const auto lines = [&](size_t tile, bool columns, bool at_end) {
    return lines_at_border(sampler, tile, recipe_for(*sampler.rasters()[tile].file), columns, at_end);
  };
  const SpreadOrder order(std::ssize(addresses));
  int unclear = 0;
  for (int64_t step = 0; step < std::ssize(addresses) && unclear < kMostUnclearBorders; ++step) {
    const size_t tile = order[step];
    const auto [x, y, zoom] = addresses[tile];
    for (const bool columns : {true, false}) {
      const auto next = columns ? tile_at.find({x + 1, y}) : tile_at.find({x, y_runs_up ? y - 1 : y + 1});
      if (next == tile_at.end()) continue;
      const Lines before = lines(tile, columns, true);
      if (const auto overlap = overlap_between(before, lines(next->second, columns, false))) return *overlap;
      unclear += is_flat(before) ? 0 : 1;
    }
  }
  return 0;
}

}  // namespace normbake
