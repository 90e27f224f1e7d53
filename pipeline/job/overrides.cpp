#include "pipeline/job/overrides.h"

#include "pipeline/job/job_file.h"
#include "pipeline/job/layer.h"

namespace normbake {
namespace {

void read_globs(const std::vector<Value::Ptr>& items, const JobFile& file, Faults& faults, std::vector<Glob>& globs) {
  for (const Value::Ptr& item : items) {
    faults.attempt(item->text, [&] {
      const std::string& text = path_text(*item);
      // In an included file too, "**/old/*" means any folder of the job's, and not those above it.
      const Path folder = text.starts_with("**") ? file.folder : file.folder_of(item->place);
      globs.push_back(at_place(item->place, [&] { return Glob(folder, text); }));
    });
  }
}

Scope scope_of_override(std::vector<const Option*> options) {
  // Overrides go to surfaces, and this decides what is one.
  std::erase_if(options, [](const Option* option) { return option->name == "mosaic"; });
  return {"an override", {"match"}, std::move(options)};
}

}  // namespace

void Exceptions::read(const Value& map, bool is_default, const Scope& scope, const JobFile& file, Faults& faults) {
  read_globs(items_in(find_entry(map, "exclude")), file, faults, exclude);
  const std::vector<Value::Ptr> items = items_in(find_entry(map, "overrides"));
  if (items.empty()) return;
  const Scope allowed = scope_of_override(scope.options);
  for (const Value::Ptr& item : items) {
    const Value::Entry* match = find_entry(*item, "match");
    if (match == nullptr) {
      faults.add({item->place, "an override is a map with 'match' and options, as in {match: 'rock*', amplitude: 5%}"});
      continue;
    }
    Layer().check_keys(*item, allowed, faults);
    check_values(*item, allowed, faults);
    Override added{.map = item, .is_default = is_default};
    faults.attempt("match", [&] { read_globs(required_items_in(*match), file, faults, added.match); });
    overrides.push_back(std::make_shared<Override>(std::move(added)));
  }
}

}  // namespace normbake
