#pragma once

// What someone meant by a flag, key or value that does not exist. No guess is better than a wrong one.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace normbake {

/// A flag, key or command that may stand in some place, and the values that it takes if they are words.
struct KnownName {
  std::string_view name;
  std::span<const std::string> values = {};
};

struct Suggestion {
  std::string name;
  std::string value = {};  ///< empty if the name says all
};

/// What other programs call so, else the options that take `word` as a value, else what it misspells.
[[nodiscard]] std::vector<Suggestion> suggest_names(std::string_view word, std::span<const KnownName> known);

/// The one of `values` that `word` stands for elsewhere, or misspells.
[[nodiscard]] std::optional<std::string> suggest_value(std::string_view word, std::span<const std::string> values);

/// "did you mean '--edge wrap' or '--tile-size'?", or for keys "did you mean 'edge: wrap' or 'tile_size'?".
[[nodiscard]] std::string did_you_mean(const std::vector<Suggestion>& suggestions);

/// The kernels that have an option of this name, which may be spelled as a flag.
[[nodiscard]] std::vector<std::string> kernels_with_option(std::string_view name);

}  // namespace normbake
