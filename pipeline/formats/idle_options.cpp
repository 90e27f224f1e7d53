// Which output options count for which outputs.
#include "core/plane_baker.h"
#include "pipeline/formats/formats.h"

namespace normbake {
namespace {

/// What a format must have for an option to do anything.
struct FormatNeed {
  std::string_view option;  ///< empty for every option
  std::string_view name;
  bool (*is_in)(const Writer&);
};

constexpr std::array kFormatNeeds{
    FormatNeed{"mips", "mip levels", [](const Writer& writer) { return writer.mips; }},
    FormatNeed{"compression", "compression", [](const Writer& writer) { return writer.compression; }},
    FormatNeed{"", "pixels", [](const Writer& writer) { return writer.kind != Writer::Kind::point_list; }},
};

/// What an output must hold for an option to do anything.
struct ContentNeed {
  std::string_view option;
  std::string_view name;
  std::string_view remedy;
  bool (*is_met)(const Writer&, const OutputSettings&);
};

bool has_axes(const Writer& /*writer*/, const OutputSettings& settings) { return settings.content.has_axes(); }
bool is_vector(const Writer& /*writer*/, const OutputSettings& settings) { return settings.content.is_vector(); }
bool has_shade(const Writer& /*writer*/, const OutputSettings& settings) { return settings.holds(kHillshadePlane); }
bool has_horizons(const Writer& /*writer*/, const OutputSettings& settings) {
  return needs_horizons(settings.planes());
}
bool has_roughness(const Writer& /*writer*/, const OutputSettings& settings) { return settings.holds(kRoughnessPlane); }

bool has_roughness_image(const Writer& writer, const OutputSettings& settings) {
  return has_roughness(writer, settings) && !settings.roughness.image.empty();
}

bool suits_encoding(const Writer& /*writer*/, const OutputSettings& settings) {
  return is_of_heights(settings.vectors.encoding) ? settings.content.is(kHeightPlane) : settings.content.is_vector();
}

bool has_stretched_codes(const Writer& writer, const OutputSettings& settings) {
  if (is_float(depth_for(writer, settings)) || settings.height_bytes() != nullptr) return false;
  return settings.content.is_one_value() || settings.holds(kHeightPlane);
}

constexpr std::array kContentNeeds{
    ContentNeed{"convention", "vectors", "give 'map: normal'", has_axes},
    ContentNeed{"range", "vectors", "give 'map: normal'", has_axes},
    ContentNeed{"up", "whole vectors", "give 'map: normal'", is_vector},
    ContentNeed{"swizzle", "whole vectors", "give 'map: normal'", is_vector},
    ContentNeed{"encoding", "map of that encoding", "give 'map: height' for terrarium and terrain-rgb", suits_encoding},
    ContentNeed{"stretch", "integers of one value or of heights", "give such a 'map' and 'depth'", has_stretched_codes},
    ContentNeed{"light", "hillshade", "give 'map: hillshade'", has_shade},
    ContentNeed{"occlusion_radius", "occlusion or bent normals", "give 'map: occlusion'", has_horizons},
    ContentNeed{"roughness", "roughness", "give 'map: roughness'", has_roughness},
    ContentNeed{"roughness_channel", "roughness from an image", "give 'roughness' as a path", has_roughness_image},
};

std::string formats_with(const FormatNeed& need) {
  std::vector<std::string> names;
  for (const Writer& writer : writers()) {
    if (need.is_in(writer)) names.push_back(writer.name);
  }
  return list_choices(names);
}

}  // namespace

std::optional<Idleness> idleness_of(std::string_view option, const Writer& writer, const OutputSettings& settings) {
  const FormatNeed& need = *std::ranges::find_if(kFormatNeeds, [&](const FormatNeed& candidate) {
    return candidate.option == option || candidate.option.empty();
  });
  if (!need.is_in(writer))
    return Idleness{.lack = std::string(need.name), .remedy = "write " + formats_with(need), .is_of_format = true};
  const auto* content = std::ranges::find(kContentNeeds, option, &ContentNeed::option);
  if (content == kContentNeeds.end() || content->is_met(writer, settings)) return std::nullopt;
  return Idleness{.lack = std::string(content->name), .remedy = std::string(content->remedy)};
}

}  // namespace normbake
