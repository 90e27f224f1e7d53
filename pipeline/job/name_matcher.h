#pragma once

// Matching one file or folder name. `*` and `?` are wildcards. `{x}`, `{y}` and `{z}` match integers and a capture
// any text; these go to the fields, and must agree with those there. A capture takes as much as it can, a star as
// little.

#include <span>

#include "pipeline/job/path_text.h"
#include "pipeline/text/fields.h"

namespace normbake {

struct NameRules {
  bool classes = false;     ///< `[a-z]` is a wildcard
  bool exact_case = false;  ///< of the letters A to Z; in an extension it never counts
  std::span<const std::string> captures = {};
  std::span<const std::string> repeated = {};  ///< the captures that stand more than once in the whole path
};

[[nodiscard]] bool match_name(std::string_view pattern, std::string_view name, const NameRules& rules, Fields& fields);

/// The fields of each way to match that gives the repeated captures another text, the preferred first. Only the
/// names below a folder can tell which is right.
[[nodiscard]] std::vector<Fields> ways_to_match(std::string_view pattern, std::string_view name, const NameRules& rules,
                                                Fields fields);

}  // namespace normbake
