#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace normbake {

[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string_view trimmed(std::string_view text);
/// The trimmed pieces between separators, empty ones too.
[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator);
[[nodiscard]] std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// "a, b or c".
[[nodiscard]] std::string list_choices(const std::vector<std::string>& choices);
/// A finite decimal number and nothing else.
[[nodiscard]] std::optional<double> to_number(std::string_view text);
/// In lower case, without dashes, underscores and spaces.
[[nodiscard]] std::string bare_word(std::string_view word);
/// The candidate whose bare word is a typo or two from that of `word`, if just one is nearest.
[[nodiscard]] std::optional<std::string> nearest_word(std::string_view word,
                                                      const std::vector<std::string>& candidates);
/// With control characters as \xNN, so that a name cannot forge a log line or steer a terminal.
[[nodiscard]] std::string printable(std::string_view text);
/// A copy that lives as long as the process, and that all equal texts share.
[[nodiscard]] std::string_view interned(std::string_view text);
/// "12.3 MB", in powers of 1000.
[[nodiscard]] std::string format_bytes(uint64_t bytes);

}  // namespace normbake
