#include "pipeline/job/job.h"

#include <fmt/core.h>

#include "pipeline/base/recorded_format.h"
#include "pipeline/job/options.h"
#include "pipeline/write/formats.h"

namespace normbake {
namespace {

using Entry = Value::Entry;
using Words = std::vector<std::string>;

const Entry* find_entry(const Value& map, std::string_view key) {
  const auto found = std::ranges::find(map.entries, key, &Entry::key);
  return found == map.entries.end() ? nullptr : &*found;
}

bool is_among(const Words& words, const std::string& word) { return std::ranges::find(words, word) != words.end(); }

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

const std::string& path_text(const Value& value) {
  if (value.kind != Value::Kind::scalar)
    throw Error(value.place, "expected a path here; one that starts with '{' or '*' needs quotes");
  return value.text;
}

Error unknown_key(const Entry& entry, std::string_view where, const Words& known) {
  Words owners;
  for (const auto& [name, kernel] : kKernelNames.entries) {
    if (find_option(entry.key, kernel) != nullptr) owners.push_back(name);
  }
  const auto nearest = nearest_word(entry.key, known);
  std::string hint = nearest ? "did you mean '" + *nearest + "'?" : "known keys are " + list_choices(known);
  if (!owners.empty()) hint = "it belongs on a " + list_choices(owners) + " job";
  if (to_number(entry.key)) hint = "if this is the end of a number, write it with a decimal point, not a comma";
  return {entry.place, fmt::format("unknown key '{}' in {}; {}", entry.key, where, hint)};
}

/// The options that one map sets, and where.
class Layer {
 public:
  /// Applies the options of `map` that `wanted` picks. With `where`, a key that is neither such an option
  /// nor among `structure` is an error.
  template <class Wanted>
  void apply(const Value& map, KernelKind kernel, const Wanted& wanted, std::string_view where = {},
             Words structure = {}) {
    for (const Entry& entry : map.entries) {
      const Option* option = find_option(entry.key, kernel);
      if (option != nullptr && wanted(*option)) {
        if (!option->instead_of.empty() && find_entry(map, option->instead_of) != nullptr) {
          throw Error(entry.place,
                      fmt::format("'{}' stands instead of '{}'; give only one", option->name, option->instead_of));
        }
        option->apply(entry, settings);
        places[option->name] = entry.place;
      } else if (!where.empty() && !is_among(structure, entry.key)) {
        for (const Option& known : options()) {
          if (known.applies_to(kernel) && wanted(known)) structure.push_back(known.name);
        }
        throw unknown_key(entry, where, structure);
      }
    }
  }

  [[nodiscard]] Place place_of(const Words& names, const Place& otherwise) const {
    const auto found = std::ranges::find_if(names, [&](const std::string& name) { return places.contains(name); });
    return found == names.end() ? otherwise : places.at(*found);
  }

  Settings settings;
  std::map<std::string, Place> places;
};

class JobReader {
 public:
  JobReader(const Value& map, const Value& defaults, const Path& folder)
      : map_(map), defaults_(defaults), folder_(folder) {}

  Job read() {
    if (map_.kind != Value::Kind::map) throw Error(map_.place, "a job is a map with 'kernel', 'input' and 'outputs'");
    job_.place = map_.place;
    read_kernel();
    read_options();
    if (job_.kernel != KernelKind::sphere) {
      for (const Value::Ptr& input : as_list(required("input"))) {
        const std::string& text = path_text(*input);
        job_.inputs.push_back({at_place(input->place, [&] { return InputPattern(folder_, text); }), input->place});
      }
    }
    for (const Value::Ptr& output : as_list(required("outputs"))) read_output(*output);
    check_job();
    return std::move(job_);
  }

 private:
  [[nodiscard]] const Entry& required(const std::string& key) const {
    for (const Value* map : {&map_, &defaults_}) {
      if (const Entry* entry = find_entry(*map, key)) return *entry;
    }
    for (const Entry& entry : map_.entries) {
      if (nearest_word(entry.key, {key})) throw unknown_key(entry, "a job", {key});
    }
    throw Error(map_.place, fmt::format("this job has no '{}'; add it", key));
  }

  void read_kernel() {
    const Entry& entry = required("kernel");
    const std::optional<KernelKind> kernel = kKernelNames.find(entry.value->text);
    if (!kernel)
      throw Error(entry.place,
                  fmt::format("unknown kernel '{}'; use {}", entry.value->text, list_choices(kKernelNames.words())));
    job_.kernel = *kernel;
  }

  [[nodiscard]] bool in_object_space() const {
    return job_.kernel == KernelKind::spherical && layer_.settings.space == Space::object;
  }

  void read_options() {
    const auto any = [](const Option&) { return true; };
    layer_.settings = default_settings(job_.kernel);
    layer_.apply(defaults_, job_.kernel, any);
    Words structure{"kernel", "outputs", "input"};
    if (job_.kernel == KernelKind::sphere) structure.pop_back();
    layer_.apply(map_, job_.kernel, any, "a " + kKernelNames.of(job_.kernel) + " job", structure);
    // A flip of green that is meant for the textures would mirror a planet.
    const bool inherits_flip =
        layer_.settings.output.vectors.convention == Convention::directx && find_entry(map_, "convention") == nullptr;
    if (in_object_space() && inherits_flip) reset("convention", "opengl", layer_);
    job_.settings = layer_.settings;
  }

  void reset(const std::string& name, const std::string& text, Layer& layer) const {
    find_option(name, job_.kernel)->apply({name, {}, Value::scalar(text)}, layer.settings);
  }

  void read_output(const Value& output) {
    Layer layer = layer_;
    const Value* path = &output;
    if (output.kind == Value::Kind::map) {
      if (output.entries.size() == 1 && output.entries[0].value->kind == Value::Kind::empty) (void)path_text(output);
      layer.apply(output, job_.kernel, [](const Option& option) { return option.group == Option::Group::output; },
                  "an output", {"path"});
      const Entry* entry = find_entry(output, "path");
      if (entry == nullptr) throw Error(output.place, "this output has no 'path'; add it");
      path = entry->value.get();
    }
    const std::string& text = path_text(*path);
    const Place place = path->place;
    OutputTemplate name = at_place(place, [&] { return OutputTemplate(folder_, text); });
    const Format& format = *at_place(place, [&] { return &format_of(name.text()); });

    // Mips asked for above the output are for those outputs that can have them.
    any_takes_mips_ |= format.mips;
    if (!format.mips && find_entry(output, "mips") == nullptr) reset("mips", "false", layer);
    const OutputSettings& settings = layer.settings.output;
    // Two names for the same vectors must not make an output stale.
    reset("convention", kConventionNames.of(settings.vectors.plain_convention()), layer);
    if (const auto conflict = find_conflict(format, settings, in_object_space())) {
      throw Error(layer.place_of(conflict->options, place), name.text() + ": " + conflict->message);
    }
    const bool lists_points = format.kind == Format::Kind::point_list;
    if (lists_points && job_.kernel != KernelKind::centroid)
      throw Error(place, name.text() + ": only 'centroid' writes point lists; name an image");
    if (!lists_points && settings.alpha == Alpha::height && find_option("amplitude", job_.kernel) == nullptr) {
      throw Error(layer.place_of({"alpha"}, place), "this kernel has no height for 'alpha: height'; use mask or none");
    }
    check_placeholders(name, place);
    job_.outputs.push_back({std::move(name), place, std::move(layer.settings)});
  }

  void check_placeholders(const OutputTemplate& name, const Place& place) const {
    const auto inputs_have = [&](std::string_view placeholder) {
      return !job_.inputs.empty() &&
             std::ranges::all_of(job_.inputs, [&](const JobInput& input) { return input.pattern.has(placeholder); });
    };
    if ((name.has("{x}") || name.has("{y}")) && !job_.settings.tile_size && !inputs_have("{x}")) {
      throw Error(place, name.text() + ": {x} and {y} need 'tile_size', or an input with {x} and {y}");
    }
    const bool is_cut = job_.settings.tile_size && (name.has("{x}") || name.has("{y}"));
    if (is_cut && (name.has("{z}") || (name.has("{stem}") && (job_.settings.mosaic || inputs_have("{x}"))))) {
      throw Error(place, name.text() +
                             ": 'tile_size' cuts a tile set anew, so its pieces have no {z} or {stem}; name them by "
                             "{x} and {y} alone, or drop 'tile_size'");
    }
    if (name.has("{z}") && !inputs_have("{z}")) throw Error(place, name.text() + ": {z} needs an input with {z}");
    if ((name.has("{stem}") || name.has("{dir}")) && job_.inputs.empty()) {
      throw Error(place, name.text() + ": a sphere has no input to give {stem} or {dir}; write the name out");
    }
  }

  /// Catches options that would silently do nothing.
  void check_job() const {
    const Settings& settings = job_.settings;
    if (job_.kernel == KernelKind::sphere && !settings.size) throw Error(job_.place, "a sphere needs 'size'; add it");
    const auto refuse = [&](const char* key, bool unused, const char* message) {
      if (const Entry* entry = find_entry(map_, key); entry != nullptr && unused) throw Error(entry->place, message);
    };
    const bool patterned =
        std::ranges::any_of(job_.inputs, [](const JobInput& input) { return input.pattern.has("{x}"); });
    const bool cut = std::ranges::any_of(
        job_.outputs, [](const JobOutput& output) { return output.path.has("{x}") || output.path.has("{y}"); });
    refuse("tile_size", !cut, "'tile_size' needs an output with {x} and {y} in its path");
    refuse("mips", settings.output.mips.value_or(false) && !any_takes_mips_,
           "no output of this job has mip levels; write DDS, KTX2, EXR or TIFF");
    refuse("overlap", settings.overlap.value_or(0) > 0 && !patterned && !settings.mosaic,
           "'overlap' needs an input with {x} and {y}");
    refuse("flip_tile_y", settings.flip_tile_y && !patterned,
           "'flip_tile_y' needs an input with {x} and {y}; for an image's rows use 'flip_y'");
    const auto [x, y] = settings.mask_edge;
    if (x != y && std::min(x, y) >= MaskEdge::empty) {
      throw Error(layer_.place_of({"edge"}, job_.place),
                  "void along one axis and solid along the other leave the corners open; use clamp for one");
    }
  }

  const Value& map_;
  const Value& defaults_;
  const Path& folder_;
  Job job_;
  Layer layer_;
  bool any_takes_mips_ = false;
};

/// A default must suit some kernel, even if no job takes it.
void check_defaults(const Value& defaults) {
  Words known{"kernel", "input", "outputs"};
  for (const Option& option : options()) {
    if (!is_among(known, option.name)) known.push_back(option.name);
  }
  for (const Entry& entry : defaults.entries) {
    if (!is_among(known, entry.key)) throw unknown_key(entry, "'defaults'", known);
    std::optional<Error> refusal;
    bool accepted = false;
    for (const Option& option : options()) {
      try {
        if (Settings scratch; option.name == entry.key) {
          option.apply(entry, scratch);
          accepted = true;
        }
      } catch (const Error& error) {
        if (!refusal) refusal = error;
      }
    }
    if (refusal && !accepted) throw Error(*refusal);
  }
}

}  // namespace

std::vector<Job> read_jobs(const Value& document, const Path& folder) {
  const Words known{"jobs", "defaults"};
  for (const Entry& entry : document.entries) {
    // Keys that start with "x-" are a place for anchors.
    if (is_among(known, entry.key) || entry.key == "$schema" || entry.key.starts_with("x_")) continue;
    if (entry.key == "kernel")
      throw Error(entry.place, "a job stands in the list 'jobs'; put 'jobs:' above it and '- ' before it");
    throw unknown_key(entry, "the job file", known);
  }
  const Entry* jobs = find_entry(document, "jobs");
  if (jobs == nullptr) throw Error(document.place, "a job file is a map with a list of 'jobs'; add 'jobs:'");

  const Value none;
  const Entry* entry = find_entry(document, "defaults");
  const Value& defaults = entry != nullptr ? *entry->value : none;
  if (defaults.kind != Value::Kind::map && defaults.kind != Value::Kind::empty) {
    throw Error(defaults.place, "'defaults' is a map of options, such as 'convention: directx'");
  }
  check_defaults(defaults);

  std::vector<Job> result;
  for (const Value::Ptr& job : as_list(*jobs)) result.push_back(JobReader(*job, defaults, folder).read());
  return result;
}

Job read_job(const Value& job, const Path& folder) { return JobReader(job, {}, folder).read(); }

}  // namespace normbake
