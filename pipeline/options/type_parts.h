#pragma once

// What the types of options are made from.

#include "pipeline/options/option_types.h"

namespace normbake {

/// Nothing unless the text is a number from `least` to `most`. Throws for a decimal comma.
[[nodiscard]] std::optional<double> number_in(std::string_view text, double least, double most);
/// A list's items with commas between them, or a scalar's text.
[[nodiscard]] std::string as_one_text(const Value& value);

/// A type whose values are one piece of text, which `parse` reads and `print` spells.
template <class T, class Parse, class Print>
OptionType<T> text_type(Syntax syntax, Parse parse, Print print) {
  return {std::move(syntax), [=](const Value& value) -> std::optional<Parsed<T>> {
            const std::optional<T> parsed = parse(as_one_text(value));
            if (!parsed) return std::nullopt;
            return Parsed<T>{*parsed, print(*parsed)};
          }};
}

// Pieces of JSON Schema.
[[nodiscard]] std::string pattern_schema(std::string_view pattern);
[[nodiscard]] std::string list_schema(std::string_view item, size_t least, size_t most);
[[nodiscard]] std::string any_of(const std::vector<std::string>& schemas);

}  // namespace normbake
