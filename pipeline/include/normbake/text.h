#pragma once

// Reading what people type and writing what they read, in the way of job files and their errors.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace normbake {

[[nodiscard]] std::string lower_case(std::string_view text);
/// The trimmed pieces between separators, empty ones too.
[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator);
/// A finite decimal number and nothing else.
[[nodiscard]] std::optional<double> to_number(std::string_view text);
/// "true", "on", "yes" and their opposites.
[[nodiscard]] std::optional<bool> to_boolean(std::string_view text);
/// With control characters as \xNN, so that a name cannot forge a log line or steer a terminal.
[[nodiscard]] std::string printable(std::string_view text);
/// "12.3 MB", in powers of 1000.
[[nodiscard]] std::string format_bytes(uint64_t bytes);

/// These three throw an `Error` that tells what the setting called `name` takes.
[[nodiscard]] int read_integer(const std::string& name, const std::string& text, int least, int most);
[[nodiscard]] double read_number(const std::string& name, const std::string& text, double least, double most);
[[nodiscard]] std::string read_word(const std::string& name, const std::string& text,
                                    const std::vector<std::string>& words);

/// A flag, key or command that may stand in some place, and the values that it takes if they are words.
struct KnownName {
  std::string_view name;
  std::span<const std::string> values = {};
};

/// For a name that is none of `known`: "did you mean '--edge wrap'?", "it belongs on a sphere job", or nothing.
[[nodiscard]] std::string advice_on_name(std::string_view name, std::span<const KnownName> known);

}  // namespace normbake
