#include "pipeline/inspect/value_channels.h"

#include <fmt/format.h>

#include <map>

namespace normbake {
namespace {

const ValueStyle kShare{.black = 0, .white = 1};

/// By the name that `map` has for it. What is not listed is a share from 0 to 1.
ValueStyle style_of(const std::string& name) {
  static const std::map<std::string, ValueStyle> styles{
      {"height", {.palette = Palette::relief}},
      {"slope", {.unit = kDegrees, .black = 0}},
      {"aspect", {.unit = kDegrees, .palette = Palette::hue, .period = 360}},
      {"curvature", {.palette = Palette::diverging}},
      {"occlusion", {.white = 1}},
      {"x", {.palette = Palette::centred}},
      {"y", {.palette = Palette::centred}},
      {"z", {.white = 1}},
  };
  const auto found = styles.find(name);
  return found == styles.end() ? kShare : found->second;
}

/// The index of the channel that holds value `position` of a pixel.
int channel_at(const ImageFile& file, int position) {
  constexpr std::string_view kColors = "rgba";
  if (position >= file.layout.channels)
    throw Error(file.path, "it has fewer channels than its metadata lists; bake it again");
  const int named = find_channel(file.metadata, kColors.substr(position, 1));
  return named >= 0 ? named : position;
}

/// From integers as 0..1, or from floats as they are, to the map's values. It undoes `plan_layout`.
ValueMap unpacking(const ImageFile& file, const OutputRecord& record, const Map& map) {
  if (map.is_vector()) return record.vectors.range == Range::signed_unit ? ValueMap{} : ValueMap{2, -1};
  const bool holds_codes = !is_float(file.layout.type) || file.metadata.max_value;  // blocks are decoded to floats
  const bool is_stretchable = record.content.is_one_value() ? record.content.is(map.plane) : map.plane == kHeightPlane;
  const std::optional<ValueRange> codes = record.stretch && is_stretchable ? record.stretch : map.codes;
  if (!holds_codes || !codes) return {};
  return {.scale = codes->high - codes->low, .offset = codes->low};
}

/// `map` is null for a constant.
SampleRecipe recipe_for(const ImageFile& file, int channel, const OutputRecord& record, const Map* map) {
  SampleRecipe recipe = unit_recipe(file, channel);
  if (map != nullptr) recipe.map = recipe.map.then(unpacking(file, record, *map));
  return recipe;
}

SampleRecipe recipe_for_height_bytes(const ImageFile& file, Encoding encoding) {
  const ReadSettings read{.values = encoding == Encoding::terrarium ? Values::terrarium : Values::terrain_rgb};
  return in_own_values(interpret_heights(file, read, {}, false));
}

/// The channel that is 0 at voids, or -1.
int void_channel(const ImageFile& file, const OutputRecord& record) {
  return record.alpha == find_map(kMaskPlane) ? find_channel(file.metadata, "a") : file.metadata.mask_channel;
}

}  // namespace

int count_colors(const ImageFile& file) {
  const int alphas = find_channel(file.metadata, "a") >= 0 ? 1 : 0;
  const int masks = file.metadata.mask_channel >= 0 ? 1 : 0;
  return std::max(1, file.layout.channels - alphas - masks);
}

std::vector<ValueChannel> recorded_values(const Raster& raster, const OutputRecord& record) {
  const Content& content = record.content;
  if (content.is_vector()) return {};
  const ImageFile& file = *raster.file;
  const bool has_height_bytes = is_of_heights(record.vectors.encoding);
  const std::vector<std::string> names = split(content.to_text(), ',');
  std::vector<ValueChannel> values;
  for (int position = 0; position < std::ssize(content.parts); ++position) {
    const Map* map = content.parts[position].map;
    SampleRecipe recipe = has_height_bytes ? recipe_for_height_bytes(file, record.vectors.encoding)
                                           : recipe_for(file, channel_at(file, position), record, map);
    recipe.nodata_channel = void_channel(file, record);
    ValueChannel value{.name = map != nullptr ? names[position] : "constant " + names[position],
                       .style = style_of(names[position]),
                       .source = raster.source(recipe),
                       .is_axis = map != nullptr && map->is_vector()};
    if (map == find_map(kHeightPlane) && (has_height_bytes || raster.is_georeferenced())) value.style.unit = "m";
    values.push_back(std::move(value));
  }
  return values;
}

ValueChannel grey_value(const Raster& raster) {
  const Interpretation meaning = interpret_heights(*raster.file, {}, {}, false);
  SampleRecipe recipe = in_own_values(meaning);
  if (const int alpha = find_channel(raster.file->metadata, "a"); recipe.nodata_channel < 0 && alpha != recipe.picks[0])
    recipe.nodata_channel = alpha;
  // Bytes on a map are more often a hillshade or a class than heights.
  const bool is_ground = meaning.elevation && sample_bytes(recipe.type) > 1;
  return {.name = "value",
          .style = {.unit = meaning.metres == 1 ? "m" : "", .palette = is_ground ? Palette::relief : Palette::grey},
          .source = raster.source(recipe)};
}

std::vector<ValueChannel> color_values(const Raster& raster) {
  const ImageFile& file = *raster.file;
  std::vector<ValueChannel> values;
  for (int channel = 0; channel < file.layout.channels; ++channel) {
    if (channel == find_channel(file.metadata, "a") || channel == file.metadata.mask_channel) continue;
    values.push_back({.name = fmt::format("channel {}", channel),
                      .style = kShare,
                      .source = raster.source(unit_recipe(file, channel))});
  }
  return values;
}

std::vector<ValueChannel> alpha_and_mask(const Raster& raster, const std::optional<OutputRecord>& record) {
  const ImageFile& file = *raster.file;
  std::vector<ValueChannel> values;
  const int alpha = find_channel(file.metadata, "a");
  const bool is_listed = record && record->content.parts.size() == 4;
  if (alpha >= 0 && !is_listed) {
    const Map* map = record ? record->alpha : nullptr;
    values.push_back({.name = "alpha",
                      .style = map != nullptr ? style_of(std::string(map->plane.name)) : kShare,
                      .source = raster.source(recipe_for(file, alpha, record.value_or(OutputRecord{}), map))});
  }
  if (const int mask = file.metadata.mask_channel; mask >= 0) {
    SampleRecipe recipe = unit_recipe(file, mask);
    recipe.map = {.scale = 1.0 / 255};  // whatever the samples' type
    values.push_back({.name = "mask", .style = kShare, .source = raster.source(recipe)});
  }
  return values;
}

}  // namespace normbake
