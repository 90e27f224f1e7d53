#include "pipeline/job/job.h"

#include <fmt/core.h>

#include "pipeline/formats/formats.h"
#include "pipeline/formats/record.h"
#include "pipeline/job/job_checks.h"
#include "pipeline/kernels/kernel_table.h"

namespace normbake {
namespace {

using Entry = Value::Entry;

/// A list's items, or the one value that stands where a list may.
std::vector<Value::Ptr> as_list(const Entry& entry) {
  const Value& value = *entry.value;
  if (value.kind == Value::Kind::empty || (value.kind == Value::Kind::list && value.items.empty())) {
    throw Error(entry.place, fmt::format("'{}' is empty; fill it in, indented below it", entry.key));
  }
  return value.kind == Value::Kind::list ? value.items : std::vector{entry.value};
}

/// Runs `make`, and gives what it throws a position.
template <class Make>
auto at_place(const Place& place, const Make& make) {
  try {
    return make();
  } catch (const Error& error) {
    throw Error(place, error.what());
  }
}

Error no_path(const Value& value) {
  return {value.place, "expected a path here; one that starts with '{' or '*' needs quotes"};
}

const std::string& path_text(const Value& value) {
  if (value.kind != Value::Kind::scalar) throw no_path(value);
  return value.text;
}

Scope scope_of_any_kernel(std::string name) { return {std::move(name), {"kernel", "input", "outputs"}, all_options()}; }

Scope scope_of_job(const KernelType& kernel) {
  std::vector<std::string_view> structure{"kernel", "outputs"};
  if (kernel.input != InputRole::none) structure.emplace_back("input");
  return {"a " + kernel.name + " job", structure, options_of(kernel)};
}

Scope scope_of_output(const KernelType& kernel) {
  std::vector<const Option*> options = options_of(kernel);
  std::erase_if(options, [](const Option* option) { return option->group != Option::Group::output; });
  return {"an output", {"path"}, options};
}

/// Reads as much of a job as it can. The job is of use only if that added no fault.
class JobReader {
 public:
  /// `above` has the doubts that faults outside the job have raised.
  JobReader(const Value& map, const Value& defaults, Layer above, const Path& folder, Faults& faults)
      : map_(map), defaults_(defaults), folder_(folder), faults_(faults), layer_(std::move(above)) {}

  Job read() {
    if (map_.kind != Value::Kind::map) {
      faults_.add({map_.place, "a job is a map with 'kernel', 'input' and 'outputs'"});
      return {};
    }
    job_.place = map_.place;
    const bool has_kernel = read_kernel();
    if (has_kernel) {
      read_options();
    } else {
      read_options_without_kernel();
    }
    if (job_.kernel->input != InputRole::none)
      read_list("input", [&](const Value& input) { return read_input(input); });
    read_list("outputs", [&](const Value& output) { return read_output(output); });
    check_job(job_, map_, layer_, faults_);
    return std::move(job_);
  }

 private:
  [[nodiscard]] const Entry* find_here_or_above(const std::string& key) const {
    const Entry* entry = find_entry(map_, key);
    return entry != nullptr ? entry : find_entry(defaults_, key);
  }

  void report_missing(const std::string& key) {
    if (layer_.trusts({key})) faults_.add({map_.place, fmt::format("this job has no '{}'; add it", key)});
    layer_.doubt(key);
  }

  /// `read_item` returns false, or throws, for an item that it could not read.
  void read_list(const std::string& key, const std::function<bool(const Value&)>& read_item) {
    const Entry* entry = find_here_or_above(key);
    if (entry == nullptr) return report_missing(key);
    std::vector<Value::Ptr> items;
    bool complete = faults_.attempt(key, [&] { items = as_list(*entry); });
    for (const Value::Ptr& item : items) {
      bool was_read = false;
      faults_.attempt(item->text, [&] { was_read = read_item(*item); });
      complete &= was_read;
    }
    if (!complete) layer_.doubt(key);
  }

  bool read_kernel() {
    const Entry* entry = find_here_or_above("kernel");
    if (entry == nullptr) return false;
    const std::string& text = entry->value->text;
    if (const KernelType* kernel = find_kernel(text)) {
      job_.kernel = kernel;
      return true;
    }
    const std::vector<std::string> names = kernel_names();
    const std::optional<std::string> meant = suggest_value(text, names);
    faults_.add({entry->place, fmt::format("unknown kernel '{}'; use {}{}", text, list_choices(names),
                                           meant ? "; " + did_you_mean({{*meant}}) : "")});
    layer_.doubt("kernel");
    return false;
  }

  void read_options() {
    const Scope scope = scope_of_job(*job_.kernel);
    layer_.settings = default_settings(*job_.kernel);
    layer_.apply(defaults_, scope, faults_);
    layer_.apply(map_, scope, faults_);
    layer_.check_keys(map_, scope, faults_);
    job_.settings = layer_.settings;
    // A flip of green that is meant for the textures would mirror a planet.
    const bool inherits_flip =
        job_.settings.output.vectors.convention == Convention::directx && find_entry(map_, "convention") == nullptr;
    if (job_.is_in_object_space() && inherits_flip) {
      reset("convention", "opengl", layer_.settings);
      job_.settings = layer_.settings;
    }
  }

  /// Finds what would be wrong under any kernel.
  void read_options_without_kernel() {
    const Scope scope = scope_of_any_kernel("a job");
    layer_.check_keys(map_, scope, faults_);
    check_values(map_, scope, faults_);
    report_missing("kernel");
    for (const KnownName& key : scope.keys) {
      if (key.name != "outputs") layer_.doubt(key.name);
    }
    job_.kernel = &kernel_types().front();  // the options of outputs are the same for all
    const Scope outputs = scope_of_output(*job_.kernel);
    layer_.settings = default_settings(*job_.kernel);
    layer_.apply(defaults_, outputs, faults_);
    layer_.apply(map_, outputs, faults_);
    job_.settings = layer_.settings;
  }

  void reset(const std::string& name, const std::string& text, Settings& settings) const {
    find_option(name, *job_.kernel)->set(text, settings);
  }

  bool read_input(const Value& input) {
    const std::string& text = path_text(input);
    job_.inputs.push_back({at_place(input.place, [&] { return InputPattern(folder_, text); }), input.place});
    return true;
  }

  bool read_output(const Value& output) {
    Layer layer = layer_;
    const Value* path = &output;
    if (output.kind == Value::Kind::map) {
      const bool is_unquoted_placeholder =
          output.entries.size() == 1 && output.entries[0].value->kind == Value::Kind::empty;
      if (is_unquoted_placeholder) throw no_path(output);
      const Scope scope = scope_of_output(*job_.kernel);
      layer.apply(output, scope, faults_);
      layer.check_keys(output, scope, faults_);
      const Entry* entry = find_entry(output, "path");
      if (entry == nullptr && !layer.trusts({"path"})) return false;
      if (entry == nullptr) throw Error(output.place, "this output has no 'path'; add it");
      path = entry->value.get();
    }
    const std::string& text = path_text(*path);
    OutputTemplate name = at_place(path->place, [&] { return OutputTemplate(folder_, text); });
    const Writer& format = *at_place(path->place, [&] { return &writer_for(name.text()); });

    Settings settings = layer.settings;
    // Mips asked for above the output are for those outputs that can have them.
    if (!format.mips) reset("mips", "false", settings);
    // Two names for the same vectors must not make an output stale.
    reset("convention", kConventionNames.of(settings.output.vectors.plain_convention()), settings);
    // Nor must an option that does nothing to it.
    std::erase_if(settings.canonical, [&](const auto& entry) {
      const Option* option = find_option(entry.first, *job_.kernel);
      return option != nullptr && option->group == Option::Group::output &&
             idleness_of(entry.first, format, settings.output);
    });
    std::optional<OutputTemplate> roughness =
        roughness_image(settings.output, layer.place_of({"roughness"}, path->place));
    job_.outputs.push_back({std::move(name), path->place, std::move(settings), std::move(roughness)});
    check_output(job_, job_.outputs.back(), output, layer, faults_);
    return true;
  }

  [[nodiscard]] std::optional<OutputTemplate> roughness_image(const OutputSettings& output, const Place& place) const {
    if (output.roughness.image.empty() || !output.holds(kRoughnessPlane)) return std::nullopt;
    return at_place(place, [&] { return OutputTemplate(folder_, output.roughness.image); });
  }

  const Value& map_;
  const Value& defaults_;
  const Path& folder_;
  Faults& faults_;
  Layer layer_;
  Job job_;
};

/// Returns what its unknown keys put in doubt.
Layer check_top_level(const Value& document, Faults& faults) {
  if (const Entry* kernel = find_entry(document, "kernel");
      kernel != nullptr && find_entry(document, "jobs") == nullptr)
    throw Error(kernel->place, "a job stands in the list 'jobs'; put 'jobs:' above it and '- ' before it");
  Value checked = document;
  // Keys that start with "x-" are a place for anchors.
  std::erase_if(checked.entries,
                [](const Entry& entry) { return entry.key == "$schema" || entry.key.starts_with("x_"); });
  Layer layer;
  layer.check_keys(checked, {"the job file", {"jobs", "defaults"}, {}}, faults);
  return layer;
}

}  // namespace

std::vector<Job> read_jobs(const Value& document, const Path& folder) {
  Faults faults;
  for (const Error& fault : document.faults) faults.add(fault);
  Layer layer = check_top_level(document, faults);

  const Value none;
  const Entry* entry = find_entry(document, "defaults");
  const Value& defaults = entry != nullptr ? *entry->value : none;
  if (defaults.kind != Value::Kind::map && defaults.kind != Value::Kind::empty) {
    faults.add({defaults.place, "'defaults' is a map of options, such as 'convention: directx'"});
    layer.doubt("defaults");
  }
  const Scope scope = scope_of_any_kernel("'defaults'");
  layer.check_keys(defaults, scope, faults);
  if (!layer.trusts({"defaults"})) {
    for (const KnownName& key : scope.keys) layer.doubt(key.name);
  }

  std::vector<Value::Ptr> maps;
  if (const Entry* jobs = find_entry(document, "jobs")) {
    faults.attempt("jobs", [&] { maps = as_list(*jobs); });
  } else if (layer.trusts({"jobs"})) {
    faults.add({document.place, "a job file is a map with a list of 'jobs'; add 'jobs:'"});
  }
  std::vector<Job> result;
  result.reserve(maps.size());
  for (const Value::Ptr& map : maps) result.push_back(JobReader(*map, defaults, layer, folder, faults).read());
  // A default must suit some kernel, even if no job takes it. This comes last: a job knows better which is meant.
  check_values(defaults, scope, faults);
  faults.throw_if_any();
  return result;
}

Job read_job(const Value& job, const Path& folder) {
  Faults faults;
  Job result = JobReader(job, {}, {}, folder, faults).read();
  faults.throw_if_any();
  return result;
}

}  // namespace normbake
