#include "pipeline/inspect/info.h"

#include <fmt/ranges.h>

#include "pipeline/inspect/each_file.h"
#include "pipeline/inspect/file_list.h"
#include "pipeline/inspect/value_pass.h"
#include "pipeline/kernels/kernel_table.h"
#include "pipeline/plan/memory_plan.h"
#include "pipeline/plan/scene.h"
#include "pipeline/plan/tile_sets.h"

namespace normbake {
namespace {

std::string describe_storage(const PixelLayout& layout) {
  if (layout.forward_only) return "rows, decoded from the top by one core";
  if (layout.block.width == layout.size.width) return "strips, decoded in parallel";
  return fmt::format("tiles of {}x{}, decoded in parallel", layout.block.width, layout.block.height);
}

Description describe_header(const Raster& raster) {
  constexpr std::array kTypeNames{"uint8", "int8", "uint16", "int16", "uint32", "int32", "half", "float32", "float64"};
  const ImageFile& file = *raster.file;
  Description lines{{"file", file.path},
                    {"format", std::string(file.metadata.format) + "; " + describe_storage(file.layout)},
                    {"size", fmt::format("{}x{}", raster.size.width, raster.size.height)},
                    {"type", fmt::format("{}{}", kTypeNames[static_cast<size_t>(file.layout.type)],
                                         file.metadata.min_is_white ? ", min is white" : "")},
                    {"channels", fmt::format("{}", fmt::join(file.metadata.channel_names, ", "))}};
  if (!file.metadata.description.empty()) lines.emplace_back("description", file.metadata.description);
  const Orientation& turn = raster.orientation;
  if (turn != Orientation{}) {
    lines.emplace_back("turned", fmt::format("{}{}{}to be top row first", turn.transposed ? "transposed, " : "",
                                             turn.columns_reversed ? "columns reversed, " : "",
                                             turn.rows_reversed ? "rows reversed, " : ""));
  }
  return lines;
}

void describe_place(const std::optional<Georeference>& georeference, Size size, Description& lines) {
  if (!georeference) return;
  const Georeference& place = *georeference;
  lines.emplace_back("CRS", place.crs.name.empty() ? "none" : place.crs.name);
  lines.emplace_back("corners", fmt::format("{:.10g}, {:.10g} to {:.10g}, {:.10g}", place.x_at(0, 0), place.y_at(0, 0),
                                            place.x_at(size.width, size.height), place.y_at(size.width, size.height)));
}

void describe_meaning(const Interpretation& meaning, Description& lines) {
  lines.insert(lines.end(), {{"height", meaning.channel_text},
                             {"values", meaning.values_text},
                             {"nodata", meaning.nodata_text},
                             {"kind", meaning.elevation ? "elevation" : "texture"}});
}

void describe_scale(const Scene& scene, Description& lines) {
  const KernelSetup& setup = scene.north_up().setup;
  std::string scale = setup.scale;
  if (setup.value_limit) {
    const double limit = *setup.value_limit * std::abs(scene.surface().meaning().values.scale);
    scale += fmt::format(", unless a value is beyond +-{:g}", limit);
  }
  lines.emplace_back("scale", scale);
  if (!setup.warning.empty()) lines.emplace_back("warning", setup.warning);
}

ValueSpan find_heights(const Scene& scene, const InspectOptions& options) {
  const Surface& surface = scene.surface();
  const SceneView& view = scene.north_up();
  // A bake stops at a value beyond the limit, and the range is what shows why.
  const SourcePtr source = view.setup.value_limit ? surface.source(view.setup.fills) : view.source;
  ValueSpan span = find_spans({{{.name = "height", .source = source}}, &surface.cache()}, options)[0];

  const Interpretation& meaning = surface.meaning();
  const double metres = meaning.elevation ? meaning.metres.value_or(1) : 1;
  const double one_end = meaning.values(span.low) * metres;
  const double other_end = meaning.values(span.high) * metres;
  span.low = std::min(one_end, other_end);
  span.high = std::max(one_end, other_end);
  if (meaning.elevation && meaning.metres) span.unit = "m";
  return span;
}

/// Throws for a damaged file, which no option would help.
void require_decodable(const Raster& raster, const InspectOptions& options) {
  BlockCache cache(options.cancel);
  (void)find_spans({{{.source = raster.source(unit_recipe(*raster.file, 0))}}, &cache}, options);
}

/// The files of one surface, or an input that leads to none.
struct Listed {
  std::vector<InputMatch> files;
  bool is_tile_set = false;
  std::string error;
  std::optional<std::string> warning;
};

/// Files that stand alone come first, then tile sets, then the mosaic.
std::vector<Listed> list_surfaces(const std::vector<std::string>& inputs, const Job& job) {
  std::vector<Listed> surfaces;
  std::map<size_t, std::vector<InputMatch>> tiles;  // by input
  std::vector<InputMatch> mosaic;
  for (ListedFile& file : list_files(inputs)) {
    if (file.match.fields.has("x")) {
      tiles[file.input].push_back(std::move(file.match));
    } else if (job.settings.tiles.mosaic && file.error.empty()) {
      mosaic.push_back(std::move(file.match));
    } else {
      surfaces.push_back({.files = {std::move(file.match)}, .error = file.error});
    }
  }
  for (auto& [input, matches] : tiles) {
    for (const std::vector<InputMatch>& set : group_tiles(std::move(matches), job))
      surfaces.push_back({.files = set, .is_tile_set = true, .warning = describe_holes(set, inputs[input])});
  }
  if (!mosaic.empty()) surfaces.push_back({.files = std::move(mosaic), .is_tile_set = true});
  return surfaces;
}

bool changes_the_reading(const Option& option) {
  constexpr std::array kOfJoiningTiles{"mosaic", "overlap", "flip_tile_y"};
  return option.group == Option::Group::input || option.sets_scale ||
         std::ranges::count(kOfJoiningTiles, option.name) > 0;
}

/// Of the kernels that take heights, the last that is needed for one of the options.
const KernelType& kernel_for(const std::vector<Value::Entry>& options) {
  std::vector<const KernelType*> needed;
  for (const KernelType& kernel : kernel_types()) {
    const auto is_new_with_it = [&](const Value::Entry& entry) {
      const auto has_it = [&](const KernelType* one) { return find_option(entry.key, *one) != nullptr; };
      return has_it(&kernel) && std::ranges::none_of(needed, has_it);
    };
    if (kernel.input != InputRole::heights) continue;
    if (needed.empty() || std::ranges::any_of(options, is_new_with_it)) needed.push_back(&kernel);
  }
  return *needed.back();
}

}  // namespace

std::vector<const Option*> options_that_change_the_reading() {
  std::vector<const Option*> options;
  for (const Option* option : all_options()) {
    const bool is_listed = std::ranges::find(options, option->name, &Option::name) != options.end();
    if (!is_listed && changes_the_reading(*option)) options.push_back(option);
  }
  return options;
}

Job job_for_reading(const std::vector<Value::Entry>& options) {
  const std::vector<const Option*> allowed = options_that_change_the_reading();
  const KernelType& kernel = kernel_for(options);
  Job job{.kernel = &kernel, .settings = default_settings(kernel)};
  for (const Value::Entry& entry : options) {
    const auto listed = std::ranges::find(allowed, entry.key, &Option::name);
    if (listed == allowed.end()) throw Error(entry.shown_key() + " does not change how a file is read; leave it out");
    if (const Option* option = find_option(entry.key, kernel)) {
      option->apply(entry, job.settings);
    } else {
      Settings unused;
      (*listed)->apply(entry, unused);  // a bad value is an error all the same
    }
  }
  return job;
}

void describe_surface(const SurfaceFiles& files, bool finds_range, const InspectOptions& options, InputInfo& info) {
  const Raster raster = Raster::open(files.files[0].path, files.job->settings.read);
  Description& lines = info.lines;
  info.files = files.files.size();
  info.size = raster.size;
  lines = describe_header(raster);
  if (!files.is_tile_set) describe_place(raster.georeference(), raster.size, lines);

  std::optional<Scene> scene;
  try {
    scene.emplace(files, SurveyOptions{memory_budget(options.memory), options.cancel, Look::whole});
  } catch (const TooLittleMemory&) {
    throw;
  } catch (const Error& error) {
    options.cancel.check();
    if (files.is_tile_set && !error.place().file.empty()) throw;  // a tile is unreadable, or does not fit the others
    if (finds_range) require_decodable(raster, options);
    lines.emplace_back("needs", error.what());
    return;
  }
  info.size = scene->surface().size();
  if (files.is_tile_set || info.size != raster.size) {
    const char* source = info.files == 1 ? "file" : "files, of which the first is described above";
    lines.emplace_back("surface",
                       fmt::format("{}x{}, from {} {}", info.size.width, info.size.height, info.files, source));
  }
  if (files.is_tile_set) describe_place(scene->north_up().georeference, info.size, lines);
  describe_meaning(scene->surface().meaning(), lines);
  describe_scale(*scene, lines);
  if (!finds_range) return;
  info.heights = find_heights(*scene, options);
  lines.emplace_back("range", to_text(*info.heights));
}

std::vector<InputInfo> describe_each_input(const InfoRequest& request, const Job& job, const InspectOptions& options,
                                           const OnResult<InputInfo>& on_result) {
  const std::vector<Listed> surfaces = list_surfaces(request.inputs, job);
  std::vector<InputInfo> results;
  for (const Listed& surface : surfaces) {
    results.push_back(result_for<InputInfo>(surface.files[0].path, surface.error));
    if (surface.warning) results.back().warnings.push_back("warning: " + *surface.warning);
  }
  inspect_each(results, options, on_result, [&](size_t index, InputInfo& info, const InspectOptions& share) {
    const Listed& surface = surfaces[index];
    describe_surface({&job, surface.files, surface.is_tile_set}, request.finds_range, share, info);
  });
  return results;
}

}  // namespace normbake
