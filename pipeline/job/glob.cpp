#include "pipeline/job/glob.h"

#include <algorithm>

#include "pipeline/job/name_matcher.h"
#include "pipeline/platform/paths.h"
#include "pipeline/text/text.h"

namespace normbake {
namespace {

std::vector<std::string> names_in(const Path& path) {
  const Path tidied = tidy(path);
  return {tidied.begin(), tidied.end()};
}

/// The longest run of letters that stand for themselves.
std::string longest_plain_run(std::string text) {
  if (const size_t open = text.find_first_of("[{"); open != std::string::npos) {
    const size_t close = text.find_last_of("]}");
    text.replace(open, close > open ? close - open + 1 : 1, "*");
  }
  std::ranges::replace(text, '?', '*');
  std::ranges::replace(text, '/', '*');
  return std::ranges::max(split(text, '*'), {}, [](const std::string& run) { return run.size(); });
}

bool match_part(const std::string& part, const std::string& name, bool classes) {
  Fields unused;
  return match_name(part, name, {}, unused) || (classes && match_name(part, name, {.classes = true}, unused));
}

bool match_parts(const std::vector<std::string>& parts, std::span<const std::string> names, bool classes) {
  // Whether the parts so far can match the first i names.
  std::vector<bool> reached(names.size() + 1);
  reached[0] = true;
  for (const std::string& part : parts) {
    std::vector<bool> next(reached.size());
    for (size_t i = 0; i < reached.size(); ++i) {
      if (part == "**") {
        next[i] = reached[i] || (i > 0 && next[i - 1]);
      } else {
        next[i] = i > 0 && reached[i - 1] && match_part(part, names[i - 1], classes);
      }
    }
    reached = std::move(next);
  }
  return reached.back();
}

}  // namespace

GlobCandidates::GlobCandidates(const std::vector<std::string_view>& paths) {
  const std::string here = working_folder() / "";
  files_.reserve(paths.size());
  for (const std::string_view path : paths) {
    std::string whole = lower_case((path.starts_with('/') ? "" : here) + std::string(path));
    if (contains(whole, "./")) whole = Path(whole).lexically_normal();
    std::string name = whole.substr(whole.rfind('/') + 1);
    files_.push_back({std::move(whole), std::move(name)});
  }
}

Glob::Reading::Reading(const Path& folder, const std::string& text, bool with_classes) : classes(with_classes) {
  const std::string lower = lower_case(text);
  if (!contains(lower, "/")) {
    parts = {lower};
    clue = longest_plain_run(lower);
    return;
  }
  Path base = working_folder() / folder;
  Path rest;
  for (const Path& part : Path(lower.ends_with('/') ? lower + "**" : lower).lexically_normal()) {
    if (part == ".." || part == "/") {
      base /= part;
    } else {
      rest /= part;
    }
  }
  start = names_in(lower_case(base.lexically_normal().native()));
  parts = names_in(rest);
  if (!parts.empty() && parts.back() == "**") parts.emplace_back("*");
  clue = longest_plain_run(rest);
}

bool Glob::Reading::matches(const GlobCandidates::Candidate& file) const {
  if (start.empty()) return contains(file.name, clue) && match_part(parts[0], file.name, classes);
  if (parts.empty() || !contains(file.path, clue)) return false;
  const std::vector<std::string> names = names_in(file.path);
  const auto [unshared, below] = std::mismatch(start.begin(), start.end(), names.begin(), names.end());
  if (unshared != start.end() && parts[0] != "**") return false;
  return match_parts(parts, {below, names.end()}, classes);
}

Glob::Glob(const Path& folder, const std::string& text) : text_(normalised(text)), literal_(folder, text_, false) {
  if (text_.find_first_of("[{") == std::string::npos) return;
  for (const std::string& choice : expand_alternatives(text_)) wild_.emplace_back(folder, choice, true);
}

std::vector<size_t> Glob::choose(const GlobCandidates& candidates) const {
  const std::vector<GlobCandidates::Candidate>& files = candidates.files_;
  std::vector<size_t> chosen;
  for (size_t i = 0; i < files.size(); ++i) {
    if (literal_.matches(files[i])) chosen.push_back(i);
  }
  if (!chosen.empty() || wild_.empty()) return chosen;
  for (size_t i = 0; i < files.size(); ++i) {
    const auto matches = [&](const Reading& reading) { return reading.matches(files[i]); };
    if (std::ranges::any_of(wild_, matches)) chosen.push_back(i);
  }
  return chosen;
}

}  // namespace normbake
