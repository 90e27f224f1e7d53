#include "normbake/depfile.h"

#include <fmt/core.h>

#include "pipeline/platform/folder.h"
#include "pipeline/platform/output_file.h"
#include "pipeline/platform/paths.h"
#include "pipeline/state/content_hash.h"
#include "pipeline/text/text.h"

namespace normbake {
namespace {

constexpr std::string_view kNextLine = " \\\n  ";
constexpr std::string_view kLinkExtension = ".link";

/// Whether one spelling means this name to both. Make has a meaning for `%=;|*?[`, a leading `~` and a closing `)`,
/// Ninja ends a name at most other signs, and they disagree about backslashes.
bool can_be_spelled(const std::string& name) {
  const auto is_safe = [](char letter) {
    const bool is_beyond_ascii = static_cast<unsigned char>(letter) >= 0x80;
    const bool is_letter = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
    return is_beyond_ascii || is_letter ||
           std::string_view("0123456789/._-+,@!~(){} #$:").find(letter) != std::string_view::npos;
  };
  return std::ranges::all_of(name, is_safe) && !name.starts_with('~') && !name.ends_with(')') && !name.ends_with(':') &&
         !name.ends_with(' ') && name.find(") ") == std::string::npos;
}

std::string escaped(const std::string& name) {
  std::string text;
  for (const char letter : name) {
    if (letter == ' ' || letter == '#' || letter == ':') text += '\\';
    if (letter == '$') text += '$';
    text += letter;
  }
  return text;
}

/// Each prerequisite gets an empty rule too, so that Make takes a deleted one for a change and not for an error.
void write_rule(const Path& path, const Path& target, const std::vector<std::string>& prerequisites) {
  std::string rule = escaped(target) + ":";
  std::string empty_rules;
  for (const std::string& name : prerequisites) {
    rule += std::string(kNextLine) + escaped(name);
    empty_rules += escaped(name) + ":\n";
  }
  OutputFile file(path);
  file.append(bytes_of(rule + "\n" + empty_rules));
  file.sync();
  file.commit();
}

/// Both programs follow links, so a link with a plain name can stand for any file.
class Links {
 public:
  explicit Links(const Path& depfile) : folder_(depfile.native() + ".links") {}

  /// Where no link can be made, the name is that of no file, and so the rule is never satisfied.
  std::string name_for(const Path& path) {
    const Path target = absolute_path(path);
    const Path link = folder_ / (hash_text(target.native()) + std::string(kLinkExtension));
    make_folder(folder_);
    make_link(link, target);
    used_.insert(link);
    return link;
  }

  void remove_unused() const {
    for (const Path& link : files_with_extension(folder_, kLinkExtension)) {
      if (!used_.contains(link)) remove_file(link);
    }
  }

 private:
  Path folder_;
  std::set<Path> used_;
};

}  // namespace

void check_depfile_path(const Path& path, const Path& target) {
  if (path == "-") throw Error("a depfile cannot go to standard output; give it a file's name");
  if (real_path(path) == real_path(target)) throw Error(path, "is the report too; give the depfile another name");
  for (const std::string& name : {path.native(), target.native()}) {
    if (printable(name) != name || name.find_first_of("%=;|\\") != std::string::npos)
      throw Error(name, "a rule for Make and Ninja cannot hold this path; choose one without %, =, ;, | and \\");
  }
  if (size_of_file(path).value_or(0) == 0) return;
  const std::string head = File::for_reading(path).read_text(16 << 10);
  if (!head.substr(0, head.find('\n')).ends_with(": \\"))
    throw Error(path, "exists and is no depfile of normbake; give the depfile another name");
}

Depfile::Depfile(Path path, Path target) : path_(std::move(path)), target_(std::move(target)) {
  check_depfile_path(path_, target_);
  write_rule(path_, target_, {path_.native() + ".unfinished"});
  start_ = time_of_last_write(path_).value_or(start_);  // by the file system's clock
  add_own(path_);
  add_own(target_);
}

void Depfile::add(const BakeResult& bake) {
  for (const Path& output : bake.written) add_own(output);
}

void Depfile::add_own(const Path& path) { own_names_.insert(path.begin(), path.end()); }

bool Depfile::has_changed(const Path& path) const {
  if (time_of_last_write(path) <= start_) return !is_there(path);
  if (!is_folder(path)) return true;
  const auto names_of_others = [&](const FolderListing& listing) {
    std::vector<std::string> names;
    for (const FolderListing::Entry& entry : listing.starting_with("")) {
      std::string name(entry.name);
      if (!name.starts_with('.') && !own_names_.contains(name)) names.push_back(std::move(name));
    }
    return names;
  };
  return names_of_others(*FolderListing::of(path)) != names_of_others(FolderListing(path));
}

void Depfile::finish(const RunResult& result) {
  if (!result.leaves_nothing_to_do()) return;
  for (const Path& orphan : result.deleted_orphans) add_own(orphan);
  // The target is about to be newer than such a change, which would hide it.
  if (std::ranges::any_of(read_, [&](const std::string& path) { return has_changed(path); })) return;

  Links links(path_);
  std::vector<std::string> names;
  names.reserve(read_.size());
  for (const std::string& path : read_) {
    // With "/." a folder is not taken for a phony target of the same name.
    const std::string name = is_folder(path) && path != "." ? (Path(path) / ".").native() : path;
    names.push_back(can_be_spelled(name) ? name : links.name_for(path));
  }
  links.remove_unused();
  write_rule(path_, target_, names);
  if (!touch_file(target_)) throw system_error(target_, "cannot set its time");
}

}  // namespace normbake
