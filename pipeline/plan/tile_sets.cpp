#include "pipeline/plan/tile_sets.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace normbake {
namespace {

bool repeats_an_address(std::span<const InputMatch> tiles) {
  std::vector<std::array<int64_t, 3>> addresses;
  addresses.reserve(tiles.size());
  for (const InputMatch& tile : tiles)
    addresses.push_back({tile.fields.index_of("z"), tile.fields.index_of("x"), tile.fields.index_of("y")});
  std::ranges::sort(addresses);
  return std::ranges::adjacent_find(addresses) != addresses.end();
}

/// The first place that is missing between two tiles of one line. `line` is the index that such tiles share.
std::optional<std::string> find_gap(std::span<const InputMatch> tiles, const char* line, const char* along) {
  std::vector<std::pair<int64_t, int64_t>> places;
  places.reserve(tiles.size());
  for (const InputMatch& tile : tiles) places.emplace_back(tile.fields.index_of(line), tile.fields.index_of(along));
  std::ranges::sort(places);
  const auto before_gap = std::ranges::adjacent_find(places, [](const auto& place, const auto& next) {
    return place.first == next.first && next.second > place.second + 1;
  });
  if (before_gap == places.end()) return std::nullopt;
  return fmt::format("{} = {}, {} = {}", along, before_gap->second + 1, line, before_gap->first);
}

}  // namespace

std::vector<std::vector<InputMatch>> group_tiles(std::vector<InputMatch> tiles, const Job& job) {
  const bool is_named_by_folder =
      std::ranges::any_of(job.outputs, [](const JobOutput& output) { return output.path.has("{dir}"); });
  const bool by_folder = is_named_by_folder || repeats_an_address(tiles);
  std::map<std::pair<std::string, int64_t>, std::vector<InputMatch>> sets;
  for (InputMatch& tile : tiles) {
    std::vector<InputMatch>& set = sets[{by_folder ? tile.fields.text_of("set") : "", tile.fields.index_of("z")}];
    set.push_back(std::move(tile));
  }
  std::vector<std::vector<InputMatch>> groups;
  groups.reserve(sets.size());
  for (auto& entry : sets) groups.push_back(std::move(entry.second));
  return groups;
}

std::optional<std::string> describe_holes(std::span<const InputMatch> tiles, const std::string& pattern) {
  std::optional<std::string> gap = find_gap(tiles, "y", "x");
  if (!gap) gap = find_gap(tiles, "x", "y");
  if (!gap) return std::nullopt;
  return fmt::format("'{}' has a hole: the set of {} has no tile at {}, so that is baked as nodata", pattern,
                     tiles[0].path, *gap);
}

}  // namespace normbake
