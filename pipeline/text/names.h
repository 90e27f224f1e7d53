#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/text/text.h"

namespace normbake {

/// The words for an enumeration's values. A value's first word is its own; later ones are aliases.
template <class T>
struct Names {
  std::vector<std::pair<std::string, T>> entries;

  /// Ignores case, and takes an underscore for a hyphen.
  [[nodiscard]] std::optional<T> find(std::string_view word) const {
    std::string lower = lower_case(trimmed(word));
    std::replace(lower.begin(), lower.end(), '_', '-');
    for (const auto& [name, value] : entries) {
      if (name == lower) return value;
    }
    return std::nullopt;
  }

  [[nodiscard]] const std::string& of(T value) const {
    return std::find_if(entries.begin(), entries.end(), [&](const auto& entry) { return entry.second == value; })
        ->first;
  }

  [[nodiscard]] std::vector<std::string> words() const {
    std::vector<std::string> all;
    all.reserve(entries.size());
    for (const auto& entry : entries) all.push_back(entry.first);
    return all;
  }
};

}  // namespace normbake
