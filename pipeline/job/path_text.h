#pragma once

// The text of the paths in a job, before any folder is looked at.

#include <array>
#include <string>
#include <vector>

#include "pipeline/platform/file.h"

namespace normbake {

inline constexpr std::array<std::string_view, 6> kPlaceholders{"{x}", "{y}", "{z}", "{level}", "{stem}", "{dir}"};

/// Placeholders that the user has named, in lower case and with their braces: "{name}". `Fields` has them so too.
using Captures = std::vector<std::string>;

[[nodiscard]] inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Each word in braces that could be a capture, as often as it stands there.
[[nodiscard]] Captures captures_in(std::string_view text);

/// Backslashes become slashes, and placeholders and `captures` lower case. Throws for what is no path here.
[[nodiscard]] std::string normalised(const std::string& text, const Captures& captures = {});

/// Drops "." and doubled slashes. It keeps "..", which means something else behind a link.
[[nodiscard]] Path tidy(const Path& path);

/// Where the first alternatives, such as `{png,tga}`, start; or `npos`.
[[nodiscard]] size_t start_of_alternatives(std::string_view text);
/// The text with each choice among its alternatives, which may be nested. Throws if those are too many.
[[nodiscard]] std::vector<std::string> expand_alternatives(const std::string& text);

}  // namespace normbake
