#pragma once

#include "pipeline/text/suggestions.h"

namespace normbake {

/// What to tell someone who has typed a flag, key or command that does not exist in that place.
struct Advice {
  std::vector<Suggestion> suggestions;
  std::string text;  ///< empty if nothing comes to mind
};

[[nodiscard]] Advice advise_on(std::string_view word, std::span<const KnownName> known);

}  // namespace normbake
