#include "pipeline/job/job_checks.h"

#include <fmt/core.h>

#include "pipeline/formats/formats.h"
#include "pipeline/kernels/kernel_table.h"

namespace normbake {
namespace {

using Entry = Value::Entry;

bool has_index(const OutputTemplate& name) { return name.has("{x}") || name.has("{y}"); }

bool all_inputs_have(const Job& job, std::string_view placeholder) {
  const auto has_it = [&](const JobInput& input) { return input.pattern.has(placeholder); };
  return !job.inputs.empty() && std::ranges::all_of(job.inputs, has_it);
}

/// Refuses the output options written in `map` that none of `formats` uses. `lack` begins the message: "CSV has no".
void check_options_are_used(const Job& job, const Value& map, const Layer& layer,
                            const std::vector<const Writer*>& formats, std::string_view lack, Faults& faults) {
  for (const Entry& entry : map.entries) {
    const Option* option = find_option(entry.key, *job.kernel);
    if (option == nullptr || option->group != Option::Group::output) continue;
    if (entry.merged || !layer.trusts({entry.key})) continue;
    const std::string& value = layer.settings.canonical.at(entry.key);
    if (value == "false" || value == "none") continue;  // which is what such a format does anyway
    const Feature feature = feature_set_by(entry.key);
    if (std::ranges::any_of(formats, [&](const Writer* format) { return feature.is_in(*format); })) continue;
    faults.add({entry.place, fmt::format("{} {}, so {} does nothing; remove it, or write {}", lack, feature.name,
                                         entry.shown_key(), list_choices(feature.format_names()))},
               entry.key);
  }
}

/// The kernels that find the surface of 2D terrain.
std::string surface_markers() {
  std::vector<std::string> names;
  for (const KernelType& kernel : kernel_types()) {
    if (holds_plane(kernel.planes, kSurfacePlane)) names.push_back("'" + kernel.name + "'");
  }
  return list_choices(names);
}

void check_placeholders(const Job& job, const OutputTemplate& name, const Place& place) {
  if (has_index(name) && !job.settings.tiles.tile_size && !all_inputs_have(job, "{x}")) {
    throw Error(place, name.text() + ": {x} and {y} need 'tile_size', or an input with {x} and {y}");
  }
  const bool is_cut = job.settings.tiles.tile_size && has_index(name);
  const bool is_tile_set = job.settings.tiles.mosaic || all_inputs_have(job, "{x}");
  const bool names_one_tile = name.has("{z}") || (name.has("{stem}") && is_tile_set);
  if (is_cut && names_one_tile) {
    throw Error(place, name.text() +
                           ": 'tile_size' cuts a tile set anew, so its pieces have no {z} or {stem}; name them by "
                           "{x} and {y} alone, or drop 'tile_size'");
  }
  if (name.has("{z}") && !all_inputs_have(job, "{z}"))
    throw Error(place, name.text() + ": {z} needs an input with {z}");
  if ((name.has("{stem}") || name.has("{dir}")) && job.inputs.empty()) {
    throw Error(place,
                name.text() + ": a " + job.kernel->name + " has no input to give {stem} or {dir}; write the name out");
  }
}

void check_tile_options(const Job& job, const Value& map, const Layer& layer, Faults& faults) {
  const auto refuse = [&](const char* key, const char* message) {
    if (const Entry* entry = find_entry(map, key)) faults.add({entry->place, message}, key);
  };
  const bool cut = std::ranges::any_of(job.outputs, [](const JobOutput& output) { return has_index(output.path); });
  if (!cut && layer.trusts({"outputs"}))
    refuse("tile_size", "'tile_size' needs an output with {x} and {y} in its path");

  const bool patterned =
      std::ranges::any_of(job.inputs, [](const JobInput& input) { return input.pattern.has("{x}"); });
  if (patterned || !layer.trusts({"input"})) return;
  if (job.settings.tiles.overlap.value_or(0) > 0 && !job.settings.tiles.mosaic && layer.trusts({"mosaic"}))
    refuse("overlap", "'overlap' needs an input with {x} and {y}");
  if (job.settings.tiles.flip_tile_y)
    refuse("flip_tile_y", "'flip_tile_y' needs an input with {x} and {y}; for an image's rows use 'flip_y'");
}

}  // namespace

void check_output(const Job& job, const JobOutput& output, const Value& map, const Layer& layer, Faults& faults) {
  const std::string& name = output.path.text();
  const Writer& format = writer_for(name);
  check_options_are_used(job, map, layer, {&format}, fmt::format("{}: {} has no", name, format.name), faults);
  for (const Conflict& conflict : find_conflicts(format, output.settings.output, job.is_in_object_space())) {
    if (!layer.trusts(conflict.options)) continue;
    faults.add({layer.place_of(conflict.options, output.place), name + ": " + conflict.message}, conflict.options[0]);
  }
  if (layer.trusts({"input", "tile_size", "mosaic"}))
    faults.attempt(name, [&] { check_placeholders(job, output.path, output.place); });

  if (!layer.trusts({"kernel"})) return;
  const bool lists_points = format.kind == Writer::Kind::point_list;
  if (lists_points && !holds_plane(job.kernel->planes, kSurfacePlane))
    faults.add({output.place, fmt::format("{}: only {} writes point lists; name an image", name, surface_markers())});
  const Map* alpha = output.settings.output.alpha.value_or(nullptr);
  if (!lists_points && alpha != nullptr && !can_make(*alpha, job.kernel->planes)) {
    faults.add({layer.place_of({"alpha"}, output.place),
                fmt::format("this kernel has no {0} for 'alpha: {0}'; use mask or none", alpha->plane.name)},
               "alpha");
  }
}

void check_job(const Job& job, const Value& map, const Layer& layer, Faults& faults) {
  for (const Conflict& conflict : job.kernel->find_conflicts(job.settings)) {
    if (layer.trusts(conflict.options)) faults.add({layer.place_of(conflict.options, job.place), conflict.message});
  }
  check_tile_options(job, map, layer, faults);
  if (layer.trusts({"outputs"})) {
    std::vector<const Writer*> formats;
    formats.reserve(job.outputs.size());
    for (const JobOutput& output : job.outputs) formats.push_back(&writer_for(output.path.text()));
    check_options_are_used(job, map, layer, formats, "no output of this job has", faults);
  }
}

}  // namespace normbake
