#include "pipeline/job/path_pattern.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <set>

#include "pipeline/formats/side_files.h"
#include "pipeline/platform/folder.h"
#include "pipeline/platform/letter_case.h"
#include "pipeline/platform/paths.h"
#include "pipeline/text/text.h"

namespace normbake {
namespace {

constexpr std::array<std::string_view, 6> kPlaceholders{"{x}", "{y}", "{z}", "{level}", "{stem}", "{dir}"};
constexpr size_t kMaxPathLength = 4096;

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool starts_with_index(std::string_view text) {
  return text.starts_with("{x}") || text.starts_with("{y}") || text.starts_with("{z}");
}

bool has_index(std::string_view text) {
  return contains(text, "{x}") || contains(text, "{y}") || contains(text, "{z}");
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Backslashes become slashes, and placeholders lower case.
std::string normalised(const std::string& text) {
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
  for (const std::string_view placeholder : kPlaceholders) {
    for (size_t at = lower.find(placeholder); at != std::string::npos; at = lower.find(placeholder, at + 1)) {
      path.replace(at, placeholder.size(), placeholder);
    }
  }
  return path;
}

/// Drops "." and doubled slashes. It keeps "..", which means something else behind a link.
Path tidy(const Path& path) {
  Path result;
  for (const Path& part : path) {
    if (part != "." && !part.empty()) result /= part;
  }
  return result;
}

std::string stem_of(Path path) {
  if (const std::string extension = lower_case(path.extension().string()); extension == ".gz" || extension == ".zip")
    path = path.stem();
  return path.stem().string();
}

/// In an extension the case never counts.
enum class LetterCase { ignored, exact };

class NameMatcher {
 public:
  NameMatcher(std::string_view pattern, std::string_view name, bool classes, LetterCase letters, Fields& fields)
      : pattern_(pattern),
        name_(name),
        classes_(classes),
        fields_(fields),
        caseless_from_(letters == LetterCase::ignored ? 0 : pattern.rfind('.')) {}

  /// Remembers where it has failed, which keeps a pattern of many stars from taking for ever.
  bool match(size_t p, size_t n) {
    for (; p < pattern_.size() && pattern_[p] != '*' && !starts_with_index(pattern_.substr(p)); ++p, ++n) {
      if (n == name_.size() || !match_letter(p, n)) return false;
    }
    if (p == pattern_.size()) return n == name_.size();
    if (!tried_.emplace(p, n).second) return false;
    if (pattern_[p] != '*') return match_index(p, n);
    return match(p + 1, n) || (n < name_.size() && match(p, n + 1));
  }

 private:
  /// Moves `p` and `n` to the last byte of what it matched.
  bool match_letter(size_t& p, size_t& n) const {
    const bool caseless = p >= caseless_from_;
    if (pattern_[p] == '?') {
      while (n + 1 < name_.size() && (static_cast<unsigned char>(name_[n + 1]) & 0xc0U) == 0x80U) ++n;  // UTF-8
      return true;
    }
    if (const size_t end = classes_ && pattern_[p] == '[' ? pattern_.find(']', p + 2) : std::string_view::npos;
        end != std::string_view::npos) {
      const std::string set(pattern_.substr(p, end + 1 - p));
      p = end;
      return ::fnmatch(set.c_str(), std::string(1, name_[n]).c_str(), caseless ? FNM_CASEFOLD : 0) == 0;
    }
    if (pattern_[p] == name_[n]) return true;
    return caseless && lower_case(pattern_.substr(p, 1)) == lower_case(name_.substr(n, 1));
  }

  bool match_index(size_t p, size_t n) {
    const bool after_star = p > 0 && pattern_[p - 1] == '*';
    if (after_star && n > 0 && is_digit(name_[n - 1])) return false;  // a star must not eat an index's first digits
    const size_t digits = n + (!after_star && name_.substr(n).starts_with('-') ? 1 : 0);
    size_t end = digits;
    while (end < name_.size() && is_digit(name_[end])) ++end;
    constexpr size_t kMaxDigits = 15;
    if (end == digits || end - digits > kMaxDigits) return false;
    const std::string text(name_.substr(n, end - n));
    const std::string_view axis = pattern_.substr(p + 1, 1);
    const bool is_new = !fields_.has(axis);
    if (is_new) fields_.set(axis, text);
    if (to_number(fields_.text_of(axis)) == to_number(text) && match(p + 3, end)) return true;
    if (is_new) fields_.erase(axis);
    return false;
  }

  std::string_view pattern_;
  std::string_view name_;
  bool classes_;
  Fields& fields_;
  size_t caseless_from_;
  std::set<std::pair<size_t, size_t>> tried_;
};

using Entries = std::vector<FolderListing::Entry>;

/// Those that could match, sorted. A folder that is not there has none, but one that cannot be read is an error.
Entries candidates_for(const std::string& pattern, const FolderListing& listing, const Path& folder) {
  const std::error_code error = listing.error();
  if (error && error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory) {
    errno = error.value();
    throw system_error(folder, "cannot list");
  }
  Entries entries = listing.starting_with(pattern.substr(0, pattern.find_first_of("*?[{")));
  if (!pattern.starts_with('.')) std::erase_if(entries, [](const auto& entry) { return entry.name.starts_with('.'); });
  std::ranges::sort(entries, {}, &FolderListing::Entry::name);
  return entries;
}

/// Whether the name differs only in letter case from another that has the pattern's own.
bool loses_to_exact_case(std::string_view pattern, std::string_view name, bool classes, const FolderListing& listing) {
  const auto is_exact = [&](std::string_view spelling) {
    Fields unused;
    return NameMatcher(pattern, spelling, classes, LetterCase::exact, unused).match(0, 0);
  };
  const Entries alike = listing.starting_with(std::string(name));
  const auto wins = [&](const FolderListing::Entry& other) {
    return other.name != name && other.name.size() == name.size() && is_exact(other.name);
  };
  return std::ranges::any_of(alike, wins) && !is_exact(name);
}

}  // namespace

bool match_name(std::string_view pattern, std::string_view name, bool classes, Fields& fields) {
  return NameMatcher(pattern, name, classes, LetterCase::ignored, fields).match(0, 0);
}

InputPattern::InputPattern(const Path& folder, const std::string& text)
    : text_(text), folder_(folder), fixed_(tidy(text)) {
  if (text.find('\0') == std::string::npos && is_plain_file(folder / fixed_)) return;
  text_ = normalised(text);
  if (contains(text_, "{stem}") || contains(text_, "{dir}"))
    throw Error("{stem} and {dir} belong in outputs; in an input, use '*'");
  if (has_index(text_) && !(contains(text_, "{x}") && contains(text_, "{y}")))
    throw Error("a tile pattern needs both {x} and {y}");
  fixed_.clear();
  for (const Path& part : tidy(text_)) {
    const std::string& name = part.native();
    const bool wild = has_index(name) || name.find_first_of("*?") != std::string::npos ||
                      (contains(name, "[") && spellings_on_disk(folder, fixed_ / part).empty());
    if (parts_.empty() && !wild) {
      fixed_ /= part;
    } else if (name != "**" || parts_.empty() || parts_.back() != "**") {
      parts_.push_back(name);
    }
  }
  if (!parts_.empty() && parts_.back() == "**") parts_.emplace_back("*");
}

bool InputPattern::has(std::string_view placeholder) const { return !is_plain_path() && contains(text_, placeholder); }

std::vector<InputMatch> InputPattern::find() const {
  Path start = tidy(find_in_any_case(folder_, fixed_));
  if (is_plain_path()) {
    if (start.empty()) start = ".";
    return {{start, {{"stem", stem_of(start)}, {"dir", ""}}}};
  }
  std::vector<InputMatch> found;
  search(start, {}, 0, {}, found);
  return found;
}

void InputPattern::search(const Path& start, const Path& below, size_t part, const Fields& fields,
                          std::vector<InputMatch>& found) const {
  const std::string& pattern = parts_[part];
  const bool last = part + 1 == parts_.size();
  if (pattern == "**") search(start, below, part + 1, fields, found);
  const std::shared_ptr<const FolderListing> listing = FolderListing::of(start / below);
  const Entries entries = candidates_for(pattern, *listing, start / below);
  // Brackets are common in names, so they are a wildcard only where no name has them.
  bool matched = false;
  for (const bool classes : {false, true}) {
    if (classes && (matched || !contains(pattern, "["))) break;
    for (const FolderListing::Entry& entry : entries) {
      Fields own = fields;
      if (has_index(pattern) && !own.has("set")) own.set("set", below.native());
      if (!match_name(pattern, entry.name, classes, own) || loses_to_exact_case(pattern, entry.name, classes, *listing))
        continue;
      matched = true;
      const Path name = entry.name;
      const bool could_lead_in_a_circle = pattern == "**" && entry.is_link;
      if (entry.is_folder && !last && !could_lead_in_a_circle)
        search(start, below / name, pattern == "**" ? part : part + 1, own, found);
      if (!entry.is_folder && last && !is_side_file(name)) {
        own.set("stem", stem_of(name));
        own.set("dir", below.native());
        found.push_back({start / below / name, own});
      }
    }
  }
}

OutputTemplate::OutputTemplate(Path folder, const std::string& text)
    : folder_(std::move(folder)), text_(normalised(text)) {
  std::string rest = text_;
  for (const std::string_view placeholder : kPlaceholders) rest = replace_all(rest, placeholder, "");
  if (const size_t open = rest.find('{'); open != std::string::npos && rest.find('}', open) != std::string::npos) {
    throw Error(fmt::format("unknown placeholder {}; use {{stem}}, {{dir}}, {{x}}, {{y}}, {{z}} or {{level}}",
                            rest.substr(open, rest.find('}', open) + 1 - open)));
  }
  if (contains(text_, "*")) throw Error("an output cannot have '*'; {stem} stands for the input's name");
}

bool OutputTemplate::has(std::string_view placeholder) const { return contains(text_, placeholder); }

Path OutputTemplate::expand(const Fields& fields) const {
  // One pass, so that braces in a file's name stay text; and an empty {dir} must not make the path absolute.
  std::string text = text_.starts_with('/') ? "" : "./";
  for (size_t at = 0; at < text_.size();) {
    const size_t end = text_[at] == '{' ? text_.find('}', at) : std::string::npos;
    const auto field = end == std::string::npos ? std::nullopt : fields.find(text_.substr(at + 1, end - at - 1));
    text += field.value_or(std::string_view(text_).substr(at, 1));
    at = field ? end + 1 : at + 1;
  }
  const auto steps_up = [](const Path& path) { return std::count(path.begin(), path.end(), ".."); };
  if (steps_up(text) != steps_up(text_))
    throw Error(fmt::format("its name would lead out of the folder of '{}'; rename it", text_));
  return tidy(folder_ / text);
}

}  // namespace normbake
