#include "pipeline/options/option_types.h"

#include <fmt/ranges.h>

#include <cmath>

#include "pipeline/formats/decoder.h"
#include "pipeline/formats/record.h"
#include "pipeline/options/type_parts.h"
#include "pipeline/text/suggestions.h"

namespace normbake {
namespace {

constexpr double kLargest = 1e12;

/// "1,5" is one and a half to much of the world.
void refuse_decimal_comma(std::string_view text) {
  const size_t comma = text.find(',');
  const std::string with_point = replace_all(std::string(text), ",", ".");
  const std::string_view number = std::string_view(with_point).substr(0, with_point.find('%'));
  if (comma != std::string_view::npos && to_number(number)) {
    throw Error(
        fmt::format("'{}' has a comma; write {} with a decimal point, a number without separators, or a list in [ ]",
                    text, with_point));
  }
}

std::optional<int> integer_in(std::string_view text, int least, int most) {
  const std::optional<double> number = number_in(text, least, most);
  return number && *number == std::floor(*number) ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

constexpr auto kPrint = [](const auto& value) { return fmt::to_string(value); };

/// Of "512x256", "512 × 256" or a list of two.
std::vector<std::string> sides_of(const std::string& size) {
  std::string text = lower_case(size);
  for (const std::string_view separator : {", ", "×"}) text = replace_all(text, separator, "x");
  return split(text, 'x');
}

/// `{blur: 4, weight: 0.5}` or `4:0.5`. The weight may be left out.
std::optional<DetailLevel> parse_level(const Value& value) {
  std::vector<std::string> parts = split(value.text, ':');
  if (value.kind == Value::Kind::map) parts = {"0", "1"};
  for (const Value::Entry& entry : value.entries) {
    if (entry.key != "blur" && entry.key != "weight") {
      throw Error(entry.place,
                  fmt::format("unknown key '{}' in 'detail'; use 'blur' and 'weight', with decimal points", entry.key));
    }
    parts[entry.key == "blur" ? 0 : 1] = entry.value->text;
  }
  const auto blur = number_in(parts[0], 0, kMaxBlur);
  const auto weight = parts.size() == 1 ? 1 : number_in(parts[1], 0, kLargest);
  if (!blur || !weight || parts.size() > 2) return std::nullopt;
  return DetailLevel{*blur, *weight};
}

Parsed<std::vector<DetailLevel>> spelled(const std::vector<DetailLevel>& levels) {
  std::string canonical;
  for (const DetailLevel& level : levels) canonical += fmt::format("{}:{},", level.blur, level.weight);
  return {levels, canonical};
}

}  // namespace

std::optional<double> number_in(std::string_view text, double least, double most) {
  const std::optional<double> number = to_number(text);
  if (!number) refuse_decimal_comma(text);
  return number && *number >= least && *number <= most ? number : std::nullopt;
}

std::string as_one_text(const Value& value) {
  if (value.kind != Value::Kind::list) return value.text;
  return fmt::format("{}", fmt::join(items_of(value), ", "));
}

std::string pattern_schema(std::string_view pattern) {
  return fmt::format(R"({{"type": "string", "pattern": "{}"}})", pattern);
}

std::string list_schema(std::string_view item, size_t least, size_t most) {
  return fmt::format(R"({{"type": "array", "items": {}, "minItems": {}, "maxItems": {}}})", item, least, most);
}

std::string any_of(const std::vector<std::string>& schemas) {
  return fmt::format(R"({{"anyOf": [{}]}})", fmt::join(schemas, ", "));
}

std::string describe_misfit(const std::string& shown, const std::string& given, const Syntax& syntax) {
  const std::string fault = given.empty() ? "has no usable value" : "cannot be '" + given + "'";
  std::string message = fmt::format("{} {}; it takes {}", shown, fault, syntax.accepts);
  if (const std::optional<std::string> meant = suggest_value(given, syntax.words))
    message += "; " + did_you_mean({{*meant}});
  return message;
}

std::vector<std::string> items_of(const Value& value, bool one_number_fits) {
  if (value.kind == Value::Kind::scalar) {
    if (one_number_fits && value.place.line > 0) refuse_decimal_comma(value.text);
    return split(value.text, ',');
  }
  std::vector<std::string> items;
  items.reserve(value.items.size());
  for (const Value::Ptr& item : value.items) items.push_back(item->text);
  return items;
}

Syntax choice_syntax(const std::vector<std::string>& words) {
  std::vector<std::string> json;
  json.reserve(words.size());
  for (const std::string& word : words)
    json.push_back(to_number(word) ? fmt::format(R"({0}, "{0}")", word) : '"' + word + '"');
  return {list_choices(words), fmt::format(R"({{"enum": [{}]}})", fmt::join(json, ", ")), words};
}

Syntax one_or_more(const Syntax& one, size_t count, std::string_view meaning) {
  return {fmt::format("{}; one, or {}", one.accepts, meaning),
          any_of({one.schema, list_schema(one.schema, count, count)}), one.words};
}

OptionType<bool> boolean_type() {
  OptionType<bool> type = choice_type(
      Names<bool>{{{"true", true}, {"false", false}, {"on", true}, {"off", false}, {"yes", true}, {"no", false}}});
  type.syntax = {"true or false", R"({"type": "boolean"})", {"true", "false"}};
  return type;
}

OptionType<int> integer_type(int least, int most) {
  return text_type<int>(
      {fmt::format("a whole number from {} to {}", least, most),
       fmt::format(R"({{"type": "integer", "minimum": {}, "maximum": {}}})", least, most)},
      [=](const std::string& text) { return integer_in(text, least, most); }, kPrint);
}

OptionType<double> number_type(double least, double most) {
  return text_type<double>(
      {fmt::format("a number from {:g} to {:g}", least, most),
       fmt::format(R"({{"type": "number", "minimum": {}, "maximum": {}}})", least, most)},
      [=](const std::string& text) { return number_in(text, least, most); }, kPrint);
}

OptionType<std::string> channel_type() {
  return text_type<std::string>(
      {"r, g, b, a, luma, or a channel's name or index from 0", R"({"type": ["string", "integer"]})"},
      [](const std::string& text) { return text.empty() ? std::nullopt : std::optional(text); }, kPrint);
}

OptionType<Size> size_type() {
  const std::string side = integer_type(1, kMaxSide).syntax.schema;
  return text_type<Size>(
      {fmt::format("W or WxH, each from 1 to {}", kMaxSide),
       any_of({side, pattern_schema("^[0-9]+ *([xX] *[0-9]+)?$"), list_schema(side, 2, 2)})},
      [](const std::string& text) -> std::optional<Size> {
        const std::vector<std::string> sides = sides_of(text);
        if (sides[0].find(',') != std::string::npos) return std::nullopt;
        const auto width = integer_in(sides.front(), 1, kMaxSide);
        const auto height = integer_in(sides.back(), 1, kMaxSide);
        if (!width || !height || sides.size() > 2) return std::nullopt;
        return Size{*width, *height};
      },
      [](Size size) { return fmt::format("{}x{}", size.width, size.height); });
}

OptionType<Amplitude> amplitude_type() {
  return text_type<Amplitude>(
      {"a number or N%, up to 1e+12 in size",
       any_of({number_type(-kLargest, kLargest).syntax.schema, pattern_schema("^[-+0-9.eE]+ *%$")})},
      [](std::string_view text) -> std::optional<Amplitude> {
        const bool percent = text.ends_with('%');
        const auto number = number_in(text.substr(0, text.size() - (percent ? 1 : 0)), -kLargest, kLargest);
        return number ? std::optional(Amplitude{*number, percent}) : std::nullopt;
      },
      [](Amplitude amplitude) { return fmt::format("{}{}", amplitude.number, amplitude.percent ? "%" : ""); });
}

OptionType<Nodata> nodata_type() {
  return text_type<Nodata>(
      {"a number, alpha or none",
       any_of({R"({"type": "number"})", R"({"enum": ["alpha", "none"]})"}),
       {"alpha", "none"}},
      [](const std::string& text) -> std::optional<Nodata> {
        const std::string word = lower_case(text);
        if (word == "alpha" || word == "none")
          return Nodata{word == "alpha" ? Nodata::Kind::alpha : Nodata::Kind::none};
        if (word == "nan" || word == ".nan") return Nodata{Nodata::Kind::number, kNodata};
        const auto number = number_in(text, -HUGE_VAL, HUGE_VAL);
        return number ? std::optional(Nodata{Nodata::Kind::number, *number}) : std::nullopt;
      },
      [](Nodata nodata) { return fmt::format("{} {}", static_cast<int>(nodata.kind), nodata.number); });
}

OptionType<Swizzle> swizzle_type() {
  return text_type<Swizzle>(
      {"x, y and z in any order, each with an optional minus",
       any_of({pattern_schema("^-?[xyz](, *-?[xyz]){2}$"), list_schema(pattern_schema("^-?[xyz]$"), 3, 3)})},
      parse_swizzle, to_text);
}

OptionType<std::array<double, 2>> point_type() {
  using Point = std::array<double, 2>;
  return text_type<Point>(
      {"two numbers, x and y", list_schema(number_type(-1e9, 1e9).syntax.schema, 2, 2)},
      [](const std::string& text) -> std::optional<Point> {
        const std::vector<std::string> items = split(text, ',');
        const auto x = number_in(items.front(), -1e9, 1e9);
        const auto y = number_in(items.back(), -1e9, 1e9);
        return x && y && items.size() == 2 ? std::optional(Point{*x, *y}) : std::nullopt;
      },
      [](Point point) { return fmt::format("{},{}", point[0], point[1]); });
}

OptionType<std::vector<DetailLevel>> blur_type() {
  const OptionType<double> sigma = number_type(0, kMaxBlur);
  return {sigma.syntax, [sigma](const Value& value) {
            const auto blur = sigma.parse(value);
            return blur ? std::optional(spelled({{blur->value, 1}})) : std::nullopt;
          }};
}

OptionType<std::vector<DetailLevel>> detail_type() {
  constexpr size_t kMaxLevels = 16;
  const std::string level =
      fmt::format(R"({{"type": "object", "additionalProperties": false, "properties": {{"blur": {}, "weight": {}}}}})",
                  blur_type().syntax.schema, number_type(0, kLargest).syntax.schema);
  return {
      {"a list of up to 16 {blur, weight}, or text such as 0:1,4:0.5; a blur is at most 256, and some weight above 0",
       any_of({list_schema(level, 1, kMaxLevels), pattern_schema("^[0-9.]+:[0-9.]+(, *[0-9.]+:[0-9.]+)*$")})},
      [](const Value& value) -> std::optional<Parsed<std::vector<DetailLevel>>> {
        std::vector<Value::Ptr> items = value.items;
        if (value.kind == Value::Kind::map) items = {std::make_shared<Value>(value)};
        if (value.kind == Value::Kind::scalar) {
          for (const std::string& text : items_of(value)) {
            // Without its weight, an item could be the second half of "4:0,5".
            if (text.find(':') == std::string::npos) return std::nullopt;
            items.push_back(Value::scalar(text));
          }
        }
        std::vector<DetailLevel> levels;
        for (const Value::Ptr& item : items) {
          const std::optional<DetailLevel> parsed = parse_level(*item);
          if (!parsed) return std::nullopt;
          levels.push_back(*parsed);
        }
        const bool weighs = std::ranges::any_of(levels, [](const DetailLevel& one) { return one.weight > 0; });
        return weighs && levels.size() <= kMaxLevels ? std::optional(spelled(levels)) : std::nullopt;
      }};
}

}  // namespace normbake
