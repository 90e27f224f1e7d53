#pragma once

#include "pipeline/options/value.h"

namespace normbake {

inline constexpr size_t kMaxJobFileBytes = 16 << 20;
inline constexpr size_t kMaxNesting = 32;
inline constexpr size_t kMaxValues = 1'000'000;  ///< with aliases expanded

/// Parses YAML or JSON in UTF-8, UTF-16 or UTF-32. Merge keys are resolved, keys are put in lower case with
/// underscores, and a repeated key is one of the result's `faults`. Throws for bad syntax. `name` is for messages.
[[nodiscard]] Value::Ptr parse_document(const std::string& text, const std::string& name);

}  // namespace normbake
