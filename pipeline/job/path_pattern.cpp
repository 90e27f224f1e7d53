#include "pipeline/job/path_pattern.h"

#include <fmt/core.h>

#include <algorithm>

#include "pipeline/formats/side_files.h"
#include "pipeline/job/name_matcher.h"
#include "pipeline/platform/folder.h"
#include "pipeline/platform/letter_case.h"
#include "pipeline/platform/paths.h"
#include "pipeline/text/text.h"

namespace normbake {
namespace {

bool has_index(std::string_view text) {
  return contains(text, "{x}") || contains(text, "{y}") || contains(text, "{z}");
}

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
bool loses_to_exact_case(std::string_view pattern, std::string_view name, NameRules rules,
                         const FolderListing& listing) {
  rules.exact_case = true;
  const auto is_exact = [&](std::string_view spelling) {
    Fields unused;
    return match_name(pattern, spelling, rules, unused);
  };
  const Entries alike = listing.starting_with(std::string(name));
  const auto wins = [&](const FolderListing::Entry& other) {
    return other.name != name && other.name.size() == name.size() && is_exact(other.name);
  };
  return std::ranges::any_of(alike, wins) && !is_exact(name);
}

/// Keeps the first match of each file.
void sort_and_drop_repeats(std::vector<InputMatch>& matches) {
  std::ranges::stable_sort(matches, {}, &InputMatch::path);
  const auto is_same = [](const InputMatch& one, const InputMatch& other) { return one.path == other.path; };
  matches.erase(std::unique(matches.begin(), matches.end(), is_same), matches.end());
}

/// Walks the folders below `start` for a pattern without alternatives.
class Search {
 public:
  Search(const Path& start, const std::string& pattern, const Captures& captures) : start_(start), captures_(captures) {
    for (const Path& part : tidy(pattern)) {
      if (part != "**" || parts_.empty() || parts_.back() != "**") parts_.push_back(part);
    }
    if (!parts_.empty() && parts_.back() == "**") parts_.emplace_back("*");
    for (const std::string& capture : captures) {
      if (pattern.find(capture) != pattern.rfind(capture)) repeated_.push_back(capture);
    }
  }

  std::vector<InputMatch> run() {
    if (!parts_.empty()) search({}, 0, {});
    if (!repeated_.empty()) sort_and_drop_repeats(found_);
    return std::move(found_);
  }

 private:
  void search(const Path& below, size_t part, Fields fields) {
    const std::string& pattern = parts_[part];
    if (pattern == "**") search(below, part + 1, fields);
    if (has_index(pattern) && !fields.has("set")) fields.set("set", below.native());
    const std::shared_ptr<const FolderListing> listing = FolderListing::of(start_ / below);
    const Entries entries = candidates_for(pattern, *listing, start_ / below);
    // Brackets are common in names, so they are a wildcard only where no name has them.
    bool matched = false;
    for (const bool classes : {false, true}) {
      if (classes && (matched || !contains(pattern, "["))) break;
      const NameRules rules{.classes = classes, .captures = captures_, .repeated = repeated_};
      for (const FolderListing::Entry& entry : entries) {
        std::vector<Fields> ways = ways_to_match(pattern, entry.name, rules, fields);
        if (ways.empty() || loses_to_exact_case(pattern, entry.name, rules, *listing)) continue;
        matched = true;
        for (Fields& way : ways) follow(below, entry, part, std::move(way));
      }
    }
  }

  /// `entry` has matched.
  void follow(const Path& below, const FolderListing::Entry& entry, size_t part, Fields fields) {
    const Path name = entry.name;
    const bool is_last = part + 1 == parts_.size();
    const bool is_any_depth = parts_[part] == "**";
    const bool could_lead_in_a_circle = is_any_depth && entry.is_link;
    if (entry.is_folder && !is_last && !could_lead_in_a_circle) {
      search(below / name, is_any_depth ? part : part + 1, std::move(fields));
    } else if (is_last) {
      take(below, entry, part, std::move(fields));
    }
  }

  void take(const Path& below, const FolderListing::Entry& entry, size_t part, Fields fields) {
    // A search that also enters the folder of an Arc/Info grid finds it there.
    const bool enters_folders = part > 0 && parts_[part - 1] == "**";
    if (entry.is_folder && enters_folders) return;
    const Path path = start_ / below / entry.name;
    const std::optional<Path> input = entry.is_folder ? grid_in_folder(path) : path;
    if (!input || is_passed_over(*input, parts_[part])) return;
    fields.set("stem", stem_of_input(*input));
    fields.set("dir", below.native());
    found_.push_back({*input, fields});
  }

  const Path& start_;
  const Captures& captures_;
  Captures repeated_;
  std::vector<std::string> parts_;
  std::vector<InputMatch> found_;
};

}  // namespace

InputPattern::InputPattern(const Path& folder, const std::string& text, Captures captures)
    : text_(text), captures_(std::move(captures)), folder_(folder), fixed_(tidy(text)) {
  if (captures_.empty() && text.find('\0') == std::string::npos && is_plain_file(folder / fixed_)) return;
  text_ = normalised(text, captures_);
  if (contains(text_, "{stem}") || contains(text_, "{dir}"))
    throw Error("{stem} and {dir} belong in outputs; in an input, use '*', or a word of your own such as {name}");
  if (has_index(text_) && !(contains(text_, "{x}") && contains(text_, "{y}")))
    throw Error("a tile pattern needs both {x} and {y}");
  fixed_.clear();
  const Path whole = tidy(text_);
  rest_ = whole;
  for (const Path& part : whole) {
    const std::string& name = part.native();
    const auto is_in_name = [&](const std::string& capture) { return contains(name, capture); };
    if (has_index(name) || name.find_first_of("*?") != std::string::npos || std::ranges::any_of(captures_, is_in_name))
      break;
    const bool could_be_wild = contains(name, "[") || start_of_alternatives(rest_) < name.size();
    if (could_be_wild && spellings_on_disk(folder, fixed_ / part).empty()) break;
    fixed_ /= part;
    rest_.erase(0, rest_.find_first_not_of('/', name.size()));
  }
}

bool InputPattern::has(std::string_view placeholder) const { return !is_plain_path() && contains(text_, placeholder); }

bool InputPattern::has_sets_named_by(std::string_view capture) const {
  return has("{x}") || rest_.find_first_of("*?[", rest_.rfind(capture)) != std::string::npos;
}

std::vector<InputMatch> InputPattern::find() const {
  Path start = tidy(find_in_any_case(folder_, fixed_));
  if (is_plain_path()) {
    if (start.empty()) start = ".";
    start = grid_in_folder(start).value_or(start);
    return {{start, {{"stem", stem_of_input(start)}, {"dir", ""}}}};
  }
  // As with brackets, names that really have the braces come first.
  std::vector<InputMatch> found = Search(start, rest_, captures_).run();
  if (found.empty() && start_of_alternatives(rest_) != std::string::npos) return find_alternatives(start);
  return found;
}

std::vector<InputMatch> InputPattern::find_alternatives(const Path& start) const {
  Captures needed = captures_;
  needed.insert(needed.end(), {"{x}", "{y}", "{z}"});
  std::vector<InputMatch> found;
  for (const std::string& pattern : expand_alternatives(rest_)) {
    for (const std::string& placeholder : needed) {
      if (has(placeholder) && !contains(pattern, placeholder))
        throw Error(fmt::format("the alternative '{}' lacks {}; each needs it", pattern, placeholder));
    }
    std::ranges::move(Search(start, pattern, captures_).run(), std::back_inserter(found));
  }
  sort_and_drop_repeats(found);
  return found;
}

OutputTemplate::OutputTemplate(Path folder, const std::string& text, const Captures& captures)
    : folder_(std::move(folder)), text_(normalised(text, captures)) {
  std::string rest = text_;
  for (const std::string_view placeholder : kPlaceholders) rest = replace_all(rest, placeholder, "");
  for (const std::string& capture : captures) rest = replace_all(rest, capture, "");
  if (start_of_alternatives(rest) != std::string::npos)
    throw Error("alternatives belong in inputs; list each output by itself");
  if (const size_t open = rest.find('{'); open != std::string::npos && rest.find('}', open) != std::string::npos) {
    std::vector<std::string> known = captures;
    known.insert(known.end(), kPlaceholders.begin(), kPlaceholders.end());
    throw Error(fmt::format("unknown placeholder {}; write it in the input too, in place of a '*', or use {}",
                            rest.substr(open, rest.find('}', open) + 1 - open), list_choices(known)));
  }
  if (contains(text_, "*")) throw Error("an output cannot have '*'; {stem} stands for the input's name");
}

bool OutputTemplate::has(std::string_view placeholder) const { return contains(text_, placeholder); }

Path OutputTemplate::expand(const Fields& fields) const {
  // One pass, so that braces in a file's name stay text; and an empty {dir} must not make the path absolute.
  std::string text = text_.starts_with('/') ? "" : "./";
  for (size_t at = 0; at < text_.size();) {
    const size_t end = text_[at] == '{' ? text_.find('}', at) : std::string::npos;
    std::optional<std::string_view> field;
    if (end != std::string::npos) {
      const std::string_view placeholder = std::string_view(text_).substr(at, end + 1 - at);
      field = fields.find(placeholder);  // only a capture is kept with its braces
      if (!field) field = fields.find(placeholder.substr(1, placeholder.size() - 2));
    }
    text += field.value_or(std::string_view(text_).substr(at, 1));
    at = field ? end + 1 : at + 1;
  }
  const auto steps_up = [](const Path& path) { return std::count(path.begin(), path.end(), ".."); };
  if (contains(text, "..") && steps_up(text) != steps_up(text_))
    throw Error(fmt::format("its name would lead out of the folder of '{}'; rename it", text_));
  return tidy(folder_ / text);
}

}  // namespace normbake
