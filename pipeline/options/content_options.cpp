// What an output holds.
#include <fmt/core.h>

#include "pipeline/formats/record.h"
#include "pipeline/options/shared_options.h"
#include "pipeline/options/type_parts.h"

namespace normbake {
namespace {

OptionType<Content> content_type() {
  std::vector<std::string> values{"x", "y", "z"};
  for (const auto& [name, map] : kMapNames.entries) {
    if (!map->is_vector()) values.push_back(name);
  }
  const Syntax one = choice_syntax(kMapNames.words());
  const std::string item = any_of({choice_syntax(values).schema, number_type(0, 1).syntax.schema});
  return text_type<Content>(
      {one.accepts + "; or a list of two to four of those of one value, x, y, z and numbers from 0 to 1",
       any_of({one.schema, list_schema(item, 2, 4), pattern_schema("^[^,]+(,[^,]+){1,3}$")}), one.words},
      [](const std::string& text) { return Content::parse(split(text, ',')); },
      [](const Content& content) { return content.to_text(); });
}

/// Two numbers, as a `T` that `make` may refuse.
template <class T, class Make>
OptionType<T> pair_type(const std::string& accepts, Make make) {
  const OptionType<std::array<double, 2>> point = point_type();
  return {{accepts, any_of({point.syntax.schema, pattern_schema("^[-+0-9.eE]+ *, *[-+0-9.eE]+$")})},
          [=](const Value& value) -> std::optional<Parsed<T>> {
            const auto pair = point.parse(value);
            const std::optional<T> made = pair ? make(pair->value[0], pair->value[1]) : std::nullopt;
            if (!pair || !made) return std::nullopt;
            return Parsed<T>{*made, pair->canonical};
          }};
}

OptionType<ValueRange> stretch_type() {
  return pair_type<ValueRange>("two different numbers, LOW,HIGH", [](double low, double high) {
    return std::abs(high - low) > 1e-12 ? std::optional(ValueRange{low, high}) : std::nullopt;
  });
}

OptionType<Light> light_type() {
  return pair_type<Light>(
      "AZIMUTH,ALTITUDE in degrees, with an altitude from 0 to 90", [](double azimuth, double altitude) {
        return altitude >= 0 && altitude <= 90 ? std::optional(Light{azimuth, altitude}) : std::nullopt;
      });
}

OptionType<Roughness> roughness_type() {
  return {{"a number from 0 to 1, or the path of an image",
           any_of({number_type(0, 1).syntax.schema, R"({"type": "string"})"})},
          [](const Value& value) -> std::optional<Parsed<Roughness>> {
            if (value.kind != Value::Kind::scalar) return std::nullopt;
            if (const auto number = number_in(value.text, 0, 1))
              return Parsed<Roughness>{{*number}, fmt::format("{}", *number)};
            if (to_number(value.text) || !Path(value.text).has_extension()) return std::nullopt;
            return Parsed<Roughness>{{.image = value.text}, value.text};
          }};
}

OptionType<Resize> resize_type() {
  const OptionType<Size> sizes = size_type();
  return {{"N% up to 100%, the most pixels of the longer side, or WxH",
           any_of({sizes.syntax.schema, pattern_schema("^[0-9.]+ *%$")})},
          [sizes](const Value& value) -> std::optional<Parsed<Resize>> {
            const std::string text = as_one_text(value);
            if (text.ends_with('%')) {
              const auto percent = number_in(std::string_view(text).substr(0, text.size() - 1), 1e-6, 100);
              if (!percent) return std::nullopt;
              return Parsed<Resize>{{.share = *percent / 100}, fmt::format("{}%", *percent)};
            }
            const auto size = sizes.parse(value);
            if (!size) return std::nullopt;
            if (to_number(text))
              return Parsed<Resize>{{.kind = Resize::Kind::longer_side, .size = size->value},
                                    std::to_string(size->value.width)};
            return Parsed<Resize>{{.kind = Resize::Kind::exact, .size = size->value}, size->canonical};
          }};
}

}  // namespace

std::vector<SharedOption> content_options() {
  using enum Option::Group;
  using enum SharedOption::Needs;
  // clang-format off
  return {
    shared("map", output, nothing, content_type(), NORMBAKE_FIELD(output.content), "normal",
        "What the output holds. A list fills the channels in order, as in occlusion,roughness,0."),
    shared("stretch", output, nothing, stretch_type(), NORMBAKE_FIELD(output.stretch), "(slope 0,90; aspect 0,360; curvature -1,1; else 0,1)",
        "The values that the lowest and the highest integer stand for. In a list, it is that of height."),
    shared("light", output, nothing, light_type(), NORMBAKE_FIELD(output.light), "315,45",
        "Where hillshade's sun stands: clockwise from north, and above the horizon."),
    shared("occlusion_radius", output, nothing, integer_type(1, 1024), NORMBAKE_FIELD(output.occlusion_radius), "32",
        "How far occlusion and bent normals look, in pixels."),
    shared("roughness", output, nothing, roughness_type(), NORMBAKE_FIELD(output.roughness), "0.5",
        "The material's perceptual roughness. An image has the input's size, and its path the input's placeholders."),
    shared("roughness_channel", output, nothing, channel_type(), NORMBAKE_FIELD(output.roughness_channel),
        "(the only one that varies, else luma)", "The channel of that image which holds the roughness."),
    shared("convention", output, nothing, choice_type(kConventionNames), NORMBAKE_FIELD(output.vectors.convention), "opengl",
        "directx and unreal negate Y, and so does unity unless up is z; the rest mean opengl."),
    shared("up", output, nothing, choice_type(kUpAxisNames), NORMBAKE_FIELD(output.vectors.up), "z",
        "The axis that points up: y stores (x, z, -y), and x stores (z, y, -x)."),
    shared("swizzle", output, nothing, swizzle_type(), NORMBAKE_FIELD(output.vectors.swizzle), "x,y,z",
        "Reorders and negates the components."),
    shared("encoding", output, nothing, choice_type(kEncodingNames), NORMBAKE_FIELD(output.vectors.encoding), "xyz",
        "Three values for a vector, or two. terrarium and terrain-rgb store heights as web maps read them."),
    shared("range", output, nothing, choice_type(kRangeNames), NORMBAKE_FIELD(output.vectors.range), "unsigned",
        "unsigned stores (v + 1)/2; signed stores v, and needs floats."),
    shared("alpha", output, nothing, choice_type(kAlphaNames), NORMBAKE_FIELD(output.alpha),
        "(mask for the vectors of sphere, centroid and inputs that declare nodata, else none)",
        "The alpha channel, never premultiplied. height is the value before amplitude."),
    shared("resize", output, nothing, resize_type(), NORMBAKE_FIELD(output.resize), "100%",
        "Reduces the output, by the rules of its mips. It never enlarges."),
  };
  // clang-format on
}

}  // namespace normbake
