// The top level of a job file, and the files that it includes.
#include "pipeline/job/job_file.h"

#include <fmt/ranges.h>

#include "pipeline/job/document.h"
#include "pipeline/job/job_reader.h"
#include "pipeline/platform/folder.h"
#include "pipeline/platform/letter_case.h"
#include "pipeline/platform/paths.h"

namespace normbake {
namespace {

using Entry = Value::Entry;

constexpr size_t kMaxIncludeDepth = 32;

/// Gathers the defaults of a job file and of all that it includes.
class DefaultsReader {
 public:
  /// `layer` gets the doubts that their faults raise.
  DefaultsReader(JobFile& file, Layer& layer, Faults& faults) : file_(file), layer_(layer), faults_(faults) {}

  void read(const Value& document) {
    for (const Error& fault : document.faults) faults_.add(fault);
    check_top_level(document);
    chain_.push_back(document.place.file);
    for (const Value::Ptr& item : items_in(find_entry(document, "include"))) {
      if (!faults_.attempt(item->text, [&] { include(*item); })) layer_.doubt("include");
    }
    chain_.pop_back();
    if (const Entry* entry = find_entry(document, "defaults")) add_defaults(entry->value);
  }

 private:
  void check_top_level(const Value& document) {
    if (const Entry* kernel = find_entry(document, "kernel");
        chain_.empty() && kernel != nullptr && find_entry(document, "jobs") == nullptr)
      throw Error(kernel->place, "a job stands in the list 'jobs'; put 'jobs:' above it and '- ' before it");
    Value checked = document;
    // Keys that start with "x-" are a place for anchors.
    std::erase_if(checked.entries,
                  [](const Entry& entry) { return entry.key == "$schema" || entry.key.starts_with("x_"); });
    const char* title = chain_.empty() ? "the job file" : "an included file, whose options stand below 'defaults'";
    layer_.check_keys(checked, {title, {"jobs", "defaults", "include"}, {}}, faults_);
  }

  void add_defaults(const Value::Ptr& defaults) {
    if (defaults->kind != Value::Kind::map && defaults->kind != Value::Kind::empty) {
      faults_.add({defaults->place, "'defaults' is a map of options, such as 'convention: directx'"});
      layer_.doubt("defaults");
    }
    file_.defaults.push_back(defaults);
  }

  void include(const Value& item) {
    const std::string& text = path_text(item);
    const Path path =
        at_place(item.place, [&] { return tidy(find_in_any_case(file_.folder_of(item.place), normalised(text))); });
    const auto is_it = [&](const Path& earlier) { return is_same_file(earlier, path); };
    if (std::ranges::any_of(chain_, is_it)) {
      throw Error(item.place, fmt::format("the includes go round in a circle: {} -> {}; remove one",
                                          fmt::join(chain_, " -> "), path.string()));
    }
    if (chain_.size() > kMaxIncludeDepth)
      throw Error(item.place, fmt::format("includes are nested more than {} deep; flatten them", kMaxIncludeDepth));
    // Applied again, it would undo what the files after its first use have set.
    if (std::ranges::any_of(file_.included, is_it)) return;

    const std::string content =
        at_place(item.place, [&] { return File::for_reading(path).read_text(kMaxJobFileBytes + 1); });
    const Value::Ptr document = parse_document(content, path);
    if (document->kind != Value::Kind::map) throw Error(document->place, "an included file is a map with 'defaults'");
    if (const Entry* jobs = find_entry(*document, "jobs")) {
      file_.warnings.emplace_back(
          Error(jobs->place, "'include' takes only the defaults of this file; run it by itself for its jobs").what());
    }
    file_.included.push_back(path);
    read(*document);
  }

  JobFile& file_;
  Layer& layer_;
  Faults& faults_;
  std::vector<std::string> chain_;  ///< the files that include the one at hand
};

}  // namespace

std::vector<Job> read_jobs(const Value& document, const Path& folder) {
  FolderListing::forget_all();  // names in another letter case are looked up as the folders are now
  Faults faults;
  Layer layer;
  const auto file = std::make_shared<JobFile>(JobFile{.folder = folder});
  DefaultsReader(*file, layer, faults).read(document);

  const Scope scope = scope_of_any_kernel("'defaults'");
  for (const Value::Ptr& defaults : file->defaults) {
    layer.check_keys(*defaults, scope, faults);
    file->exceptions.read(*defaults, true, scope, *file, faults);
  }
  if (!layer.trusts({"defaults", "include"})) {
    for (const KnownName& key : scope.keys) layer.doubt(key.name);
  }

  std::vector<Value::Ptr> maps;
  if (const Entry* jobs = find_entry(document, "jobs")) {
    faults.attempt("jobs", [&] { maps = required_items_in(*jobs); });
  } else if (layer.trusts({"jobs"})) {
    faults.add({document.place, "a job file is a map with a list of 'jobs'; add 'jobs:'"});
  }
  std::vector<Job> result;
  result.reserve(maps.size());
  for (const Value::Ptr& map : maps) result.push_back(read_job_in(file, map, layer, faults));
  // A default must suit some kernel, even if no job takes it. This comes last: a job knows better which is meant.
  for (const Value::Ptr& defaults : file->defaults) check_values(*defaults, scope, faults);
  faults.throw_if_any();
  return result;
}

Job read_job(const Value& job, const Path& folder) {
  Faults faults;
  const auto file = std::make_shared<JobFile>(JobFile{.folder = folder});
  Job result = read_job_in(file, std::make_shared<Value>(job), {}, faults);
  faults.throw_if_any();
  return result;
}

}  // namespace normbake
