#include "pipeline/job/path_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "pipeline/text/text.h"

namespace normbake {
namespace {

constexpr size_t kMaxPathLength = 4096;
constexpr size_t kMaxAlternatives = 1024;

/// `letter` is not in upper case.
bool is_in_word(char letter) {
  const bool is_beyond_ascii = static_cast<unsigned char>(letter) >= 0x80;
  return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '_' || letter == '-' ||
         is_beyond_ascii;
}

struct Alternatives {
  size_t start = 0;
  size_t end = 0;  ///< after the closing brace
  std::vector<std::string_view> choices;
};

/// Nothing if the brace at `start` is never closed, or has no comma of its own.
std::optional<Alternatives> alternatives_at(std::string_view text, size_t start) {
  Alternatives found{.start = start};
  size_t choice_start = start + 1;
  int depth = 0;
  for (size_t at = start; at < text.size() && found.end == 0; ++at) {
    if (text[at] == '{') ++depth;
    if (depth == 1 && (text[at] == ',' || text[at] == '}')) {
      found.choices.push_back(trimmed(text.substr(choice_start, at - choice_start)));
      choice_start = at + 1;
    }
    if (text[at] == '}' && --depth == 0) found.end = at + 1;
  }
  if (found.end == 0 || found.choices.size() < 2) return std::nullopt;
  return found;
}

std::optional<Alternatives> first_alternatives(std::string_view text) {
  for (size_t at = text.find('{'); at != std::string_view::npos; at = text.find('{', at + 1)) {
    if (auto found = alternatives_at(text, at)) return found;
  }
  return std::nullopt;
}

void add_expansions(const std::string& text, std::vector<std::string>& all) {
  const std::optional<Alternatives> first = first_alternatives(text);
  if (!first) {
    if (all.size() == kMaxAlternatives)
      throw Error(fmt::format("a pattern may have {} alternatives in all; use '*', or a list", kMaxAlternatives));
    all.push_back(text);
    return;
  }
  for (const std::string_view choice : first->choices)
    add_expansions(std::string(text).replace(first->start, first->end - first->start, choice), all);
}

}  // namespace

Captures captures_in(std::string_view text) {
  const std::string lower = lower_case(text);
  Captures found;
  for (size_t open = lower.find('{'); open != std::string::npos; open = lower.find('{', open + 1)) {
    size_t close = open + 1;
    while (close < lower.size() && is_in_word(lower[close])) ++close;
    if (close == open + 1 || lower[close] != '}') continue;
    std::string word = lower.substr(open, close + 1 - open);
    if (std::ranges::count(kPlaceholders, word) == 0) found.push_back(std::move(word));
  }
  return found;
}

std::string normalised(const std::string& text, const Captures& captures) {
  if (text.empty() || text.size() > kMaxPathLength)
    throw Error(fmt::format("a path must have 1 to {} bytes", kMaxPathLength));
  if (printable(text) != text) {
    throw Error("this path has a control character; in double quotes, write '/' for '\\', or use single quotes");
  }
  std::string path = replace_all(text, "\\", "/");
  const std::string lower = lower_case(path);
  const bool has_drive = lower.size() > 1 && lower[0] >= 'a' && lower[0] <= 'z' && lower[1] == ':';
  if (has_drive || text.starts_with("\\\\")) {
    throw Error(fmt::format("'{}' is a path on Windows; write it relative to the job file, or from where {} is mounted",
                            text, has_drive ? "that drive" : "that share"));
  }
  const auto put_in_lower_case = [&](std::string_view word) {
    for (size_t at = lower.find(word); at != std::string::npos; at = lower.find(word, at + 1))
      path.replace(at, word.size(), word);
  };
  std::ranges::for_each(kPlaceholders, put_in_lower_case);
  std::ranges::for_each(captures, put_in_lower_case);
  return path;
}

Path tidy(const Path& path) {
  Path result;
  for (const Path& part : path) {
    if (part != "." && !part.empty()) result /= part;
  }
  return result;
}

size_t start_of_alternatives(std::string_view text) {
  const std::optional<Alternatives> first = first_alternatives(text);
  return first ? first->start : std::string_view::npos;
}

std::vector<std::string> expand_alternatives(const std::string& text) {
  std::vector<std::string> all;
  add_expansions(text, all);
  return all;
}

}  // namespace normbake
