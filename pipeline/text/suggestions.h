#pragma once

// What someone meant by a flag, key or value that does not exist. No guess is better than a wrong one.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "normbake/text.h"

namespace normbake {

struct Suggestion {
  std::string name;
  std::string value = {};  ///< empty if the name says all
};

/// What other programs call so, else the options that take `word` as a value.
[[nodiscard]] std::vector<Suggestion> suggest_by_meaning(std::string_view word, std::span<const KnownName> known);

/// The name that `word` misspells, if there is one.
[[nodiscard]] std::vector<Suggestion> suggest_by_spelling(std::string_view word, std::span<const KnownName> known);

/// The one of `values` that `word` stands for elsewhere, or misspells.
[[nodiscard]] std::optional<std::string> suggest_value(std::string_view word, std::span<const std::string> values);

/// "did you mean '--edge wrap' or '--tile-size'?", or for keys "did you mean 'edge: wrap' or 'tile_size'?".
[[nodiscard]] std::string did_you_mean(const std::vector<Suggestion>& suggestions);

}  // namespace normbake
