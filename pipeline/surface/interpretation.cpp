#include "pipeline/surface/interpretation.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "pipeline/formats/length_unit.h"
#include "pipeline/surface/survey/fills.h"
#include "pipeline/text/text.h"

namespace normbake {
namespace {

double max_value(const ImageFile& file) {
  const SampleType type = file.layout.type;
  if (is_float(type)) return 1;
  return file.metadata.max_value.value_or(std::exp2(8 * sample_bytes(type) - (is_unsigned(type) ? 0 : 1)) - 1);
}

std::optional<std::array<int, 3>> color_channels(const Metadata& metadata) {
  const std::array rgb{find_channel(metadata, "r"), find_channel(metadata, "g"), find_channel(metadata, "b")};
  return std::ranges::min(rgb) >= 0 ? std::optional(rgb) : std::nullopt;
}

/// The channel that stands for the image when it has no R, G and B, or -1.
int sole_channel(const Metadata& metadata) {
  if (metadata.first_is_height) return 0;
  if (const int grey = find_channel(metadata, "y"); grey >= 0 && find_channel(metadata, "x") < 0) return grey;
  std::vector<int> others;
  for (int i = 0; i < std::ssize(metadata.channel_names); ++i) {
    if (i != find_channel(metadata, "a") && i != metadata.mask_channel) others.push_back(i);
  }
  if (others.size() == 1) return others[0];
  const bool is_alpha_alone = metadata.channel_names.size() == 1;
  return is_alpha_alone ? 0 : -1;
}

/// `mix` is what becomes of R, G and B if no channel is named.
void choose_channels(const ImageFile& file, const std::optional<std::string>& wanted, ChannelMix mix,
                     Interpretation& result) {
  const Metadata& metadata = file.metadata;
  const std::string name = wanted && *wanted != metadata.part ? lower_case(*wanted) : "luma";
  const auto rgb = color_channels(metadata);
  int channel = wanted ? find_channel(metadata, *wanted) : -1;
  if (channel < 0 && name == "luma" && rgb) {
    result.recipe.mix = mix;
    result.recipe.picks = *rgb;
    result.channel_text = mix == ChannelMix::luma ? "luma of R, G, B" : "R, G, B";
    return;
  }
  // A grey file is an RGB file with equal channels.
  if (channel < 0 && (name == "luma" || name == "r" || name == "g" || name == "b")) channel = sole_channel(metadata);
  const std::optional<double> index = to_number(name);
  if (channel < 0 && index && *index >= 0 && *index < file.layout.channels && *index == std::floor(*index))
    channel = static_cast<int>(*index);
  if (channel < 0) {
    throw Error(file.path, fmt::format("{}; give 'channel' as {}, or an index from 0",
                                       wanted ? fmt::format("it has no channel '{}'", *wanted)
                                              : "any of its channels could be the height",
                                       list_choices(metadata.channel_names)));
  }
  result.recipe.picks = {channel, channel, channel};
  result.channel_text = metadata.channel_names[channel];
}

Interpretation start(const ImageFile& file) {
  Interpretation result{.recipe = {.type = file.layout.type, .channels = file.layout.channels}};
  result.values.scale = 1 / max_value(file);
  return result;
}

void apply_min_is_white(const ImageFile& file, Interpretation& result) {
  const bool is_alpha = result.recipe.picks[0] == find_channel(file.metadata, "a");
  if (file.metadata.min_is_white && !is_alpha) result.recipe.map = {-1, max_value(file)};
}

/// Some programs write these where they know of no unit.
bool names_a_unit(std::string_view text) {
  constexpr std::array kNoUnit{"", "none", "unknown", "unspecified", "undefined", "n/a", "null", "-", "1", "elevation"};
  return std::ranges::count(kNoUnit, lower_case(trimmed(text))) == 0;
}

/// `high` is the survey's or the user's channel. Unless the survey has found the low byte, it is the next channel.
void choose_two_bytes(const ImageFile& file, const std::optional<std::string>& high, const std::string& low,
                      Interpretation& result) {
  choose_channels(file, high.value_or("0"), ChannelMix::luma, result);
  const int first = result.recipe.picks[0];
  const int second = low.empty() ? first + 1 : find_channel(file.metadata, low);
  if (file.layout.type != SampleType::u8 || result.recipe.mix != ChannelMix::single || second < 0 ||
      second >= file.layout.channels) {
    throw Error(file.path, "two-byte heights need two 8-bit channels; check 'values' and 'channel'");
  }
  result.recipe.mix = ChannelMix::two_bytes;
  result.recipe.picks[1] = second;
  result.channel_text = fmt::format("256 {} + {}", result.channel_text, file.metadata.channel_names[second]);
}

/// Black or white under alpha 0 is what an editor leaves around a sprite.
void void_backdrop(const ImageFile& file, Interpretation& result) {
  SampleRecipe& recipe = result.recipe;
  const int alpha = find_channel(file.metadata, "a");
  if (alpha < 0 || recipe.nodata_channel >= 0 || std::ranges::count(recipe.picks, alpha) > 0) return;
  recipe.nodata_channel = alpha;
  recipe.backdrop = {0, recipe.mix == ChannelMix::two_bytes ? 65535 : max_value(file)};
}

void choose_values(const ImageFile& file, Values values, Interpretation& result) {
  const SampleType type = file.layout.type;
  if (values == Values::stored) {
    result.values = file.metadata.scaling;
    result.metres = unit_in_metres(file.metadata);
    result.values_text = "stored";
    if (result.values != ValueMap{})
      result.values_text += fmt::format(", times {:g} plus {:g}", result.values.scale, result.values.offset);
    if (result.metres)
      result.values_text += *result.metres == 1 ? ", in metres" : fmt::format(", in units of {:g} m", *result.metres);
    if (names_a_unit(file.metadata.unit) && !parse_length_unit(file.metadata.unit))
      result.unknown_unit = file.metadata.unit;
  } else if (result.recipe.mix == ChannelMix::two_bytes) {
    result.values.scale = 1.0 / 65535;
    result.values_text = "two-byte (0..65535 as 0..1)";
  } else if (values == Values::unit) {
    if (!is_float(type) && !is_unsigned(type)) {
      throw Error(file.path,
                  "signed samples have no range of 0..1; use 'values: stored' and scale them with 'amplitude'");
    }
    result.values_text = is_float(type) ? "unit" : fmt::format("unit (0..{} as 0..1)", max_value(file));
  } else {
    if (type != SampleType::u8 || result.recipe.mix != ChannelMix::base256) {
      throw Error(file.path,
                  "Terrain-RGB and Terrarium need all of R, G and B at 8 bits; check 'values' and 'channel'");
    }
    result.values = values == Values::terrarium ? ValueMap{1.0 / 256, -32768} : ValueMap{0.1, -10000};
    result.metres = 1;
    result.values_text = values == Values::terrarium ? "terrarium, in metres" : "terrain-rgb, in metres";
  }
}

/// A nodata number as the file's type holds it. People and GDAL write the lowest float with fewer digits.
double as_sample(double number, SampleType type) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  if (type != SampleType::f32) return number;
  return std::abs(number) > kLargest * (1 - 1e-5) ? std::copysign(kLargest, number) : static_cast<float>(number);
}

std::string describe_nodata(const ImageFile& file, std::optional<double> number, const Interpretation& result) {
  const SampleRecipe& recipe = result.recipe;
  std::vector<std::string> marks;
  if (number && !std::isnan(*number)) marks.push_back(fmt::format("{:.8g}", *number));
  if (recipe.nodata_channel >= 0) {
    marks.push_back(fmt::format("{}{} = 0", recipe.backdrop ? "black or white where " : "",
                                file.metadata.channel_names[recipe.nodata_channel]));
  }
  if (result.may_have_fills) marks.emplace_back("fill values such as -9999");
  if (is_float(recipe.type)) marks.insert(marks.end(), {"NaN", "infinity"});
  return marks.empty() ? "none" : list_choices(marks);
}

void choose_nodata(const ImageFile& file, const Nodata& wanted, bool has_backdrop, Interpretation& result) {
  SampleRecipe& recipe = result.recipe;
  const Metadata& metadata = file.metadata;
  const int alpha = find_channel(metadata, "a");
  std::optional<double> number;
  if (wanted.kind == Nodata::Kind::alpha) {
    recipe.nodata_channel = alpha;  // a tile that is opaque throughout is often saved without
  } else if (wanted.kind == Nodata::Kind::number) {
    number = wanted.number;
  } else if (wanted.kind == Nodata::Kind::from_file) {
    number = metadata.nodata;
    const bool by_alpha = result.elevation && metadata.mask_channel < 0 && recipe.picks[0] != alpha;
    recipe.nodata_channel = by_alpha ? alpha : metadata.mask_channel;
  }
  result.declares_nodata = number || recipe.nodata_channel >= 0 || wanted.kind == Nodata::Kind::alpha;

  if (wanted.kind == Nodata::Kind::from_file) {
    if (has_backdrop) void_backdrop(file, result);
    const bool has_room = sample_bytes(recipe.type) > 1 && recipe.map == ValueMap{};
    result.may_have_fills = has_room && (result.elevation || is_float(recipe.type));
    if (result.may_have_fills && is_float(recipe.type)) recipe.largest = kLargestHeight;
  }
  if (number) {
    recipe.nodata = {as_sample(*number, recipe.type),
                     recipe.type == SampleType::f32 ? static_cast<float>(*number) : kNodata};
    // Three colours make one number: the user means a height, the file a value of each channel.
    if (recipe.mix == ChannelMix::base256) {
      recipe.nodata[0] = wanted.kind == Nodata::Kind::number
                             ? std::round((*number - result.values.offset) / result.values.scale)
                             : *number * 0x010101;
    }
  } else if (wanted.kind == Nodata::Kind::from_file && result.elevation && !is_unsigned(recipe.type)) {
    recipe.nodata[0] = -32768;
  }
  result.nodata_text = describe_nodata(file, number, result);
}

}  // namespace

int find_channel(const Metadata& metadata, std::string_view name) {
  if (lower_case(name).starts_with(lower_case(metadata.channel_prefix)))
    name.remove_prefix(metadata.channel_prefix.size());
  const auto& names = metadata.channel_names;
  auto found = std::ranges::find(names, name);
  if (found == names.end()) found = std::ranges::find(names, lower_case(name), lower_case);
  return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

Interpretation interpret_channel(const ImageFile& file, int channel) {
  Interpretation result = start(file);
  result.recipe.picks = {channel, channel, channel};
  return result;
}

SampleRecipe in_own_values(const Interpretation& meaning) {
  SampleRecipe recipe = meaning.recipe;
  recipe.map = recipe.map.then(meaning.values);
  return recipe;
}

Interpretation interpret_heights(const ImageFile& file, const ReadSettings& settings, const ChannelVerdict& verdict,
                                 bool has_ground_size) {
  const SampleType type = file.layout.type;
  const bool georeferenced = file.metadata.georeference.has_value();
  // In a set of mixed tiles, a grey one has no such channel.
  const bool is_surveyed = !verdict.height.empty() && find_channel(file.metadata, verdict.height) >= 0;
  const std::optional<std::string> channel = is_surveyed ? verdict.height : settings.channel;
  const bool two_bytes = settings.values == Values::two_byte || (is_surveyed && !verdict.low_byte.empty());
  const Values usual = is_unsigned(type) && !georeferenced ? Values::unit : Values::stored;
  const Values values = two_bytes ? usual : settings.values.value_or(usual);
  const bool packed = values == Values::terrain_rgb || values == Values::terrarium;

  Interpretation result = start(file);
  result.elevation = georeferenced || packed || (is_float(type) ? has_ground_size : values == Values::stored);
  if (two_bytes) {
    choose_two_bytes(file, channel, verdict.low_byte, result);
  } else {
    choose_channels(file, channel, packed ? ChannelMix::base256 : ChannelMix::luma, result);
    apply_min_is_white(file, result);
  }
  choose_values(file, values, result);
  choose_nodata(file, settings.nodata, verdict.has_backdrop, result);
  return result;
}

Interpretation interpret_mask(const ImageFile& file, bool alpha) {
  if (alpha) {
    const int channel = find_channel(file.metadata, "a");
    Interpretation result = interpret_channel(file, std::max(channel, 0));
    if (channel < 0) result.recipe.map = {0, max_value(file)};
    return result;
  }
  Interpretation result = start(file);
  choose_channels(file, std::nullopt, ChannelMix::brightest, result);
  apply_min_is_white(file, result);
  return result;
}

}  // namespace normbake
