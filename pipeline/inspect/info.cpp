#include "pipeline/inspect/info.h"

#include <fmt/ranges.h>

#include "pipeline/kernels/kernel_table.h"
#include "pipeline/plan/memory_plan.h"
#include "pipeline/plan/scene.h"

namespace normbake {
namespace {

std::string describe_storage(const PixelLayout& layout) {
  if (layout.forward_only) return "rows, decoded from the top by one core";
  if (layout.block.width == layout.size.width) return "strips, decoded in parallel";
  return fmt::format("tiles of {}x{}, decoded in parallel", layout.block.width, layout.block.height);
}

void describe_place(const Raster& raster, Description& lines) {
  const Orientation& turn = raster.orientation;
  if (turn != Orientation{}) {
    lines.emplace_back("turned", fmt::format("{}{}{}to be top row first", turn.transposed ? "transposed, " : "",
                                             turn.columns_reversed ? "columns reversed, " : "",
                                             turn.rows_reversed ? "rows reversed, " : ""));
  }
  const std::optional<Georeference> georeference = raster.georeference();
  if (!georeference) return;
  const Georeference& place = *georeference;
  lines.emplace_back("CRS", place.crs.name.empty() ? "none" : place.crs.name);
  lines.emplace_back("corners", fmt::format("{:.10g}, {:.10g} to {:.10g}, {:.10g}", place.x_at(0, 0), place.y_at(0, 0),
                                            place.x_at(raster.size.width, raster.size.height),
                                            place.y_at(raster.size.width, raster.size.height)));
}

void describe_meaning(const Interpretation& meaning, Description& lines) {
  lines.insert(lines.end(), {{"height", meaning.channel_text},
                             {"values", meaning.values_text},
                             {"nodata", meaning.nodata_text},
                             {"kind", meaning.elevation ? "elevation" : "texture"}});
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
    if (!is_listed && (option->group == Option::Group::input || option->sets_scale)) options.push_back(option);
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

Description describe_file(const Path& path, const Job& job, const InspectOptions& options) {
  constexpr std::array kTypeNames{"uint8", "int8", "uint16", "int16", "uint32", "int32", "half", "float32", "float64"};
  const Raster raster = Raster::open(path, job.settings.read);
  const ImageFile& file = *raster.file;
  Description lines{{"file", path.string()},
                    {"format", std::string(file.metadata.format) + "; " + describe_storage(file.layout)},
                    {"size", fmt::format("{}x{}", raster.size.width, raster.size.height)},
                    {"type", fmt::format("{}{}", kTypeNames[static_cast<size_t>(file.layout.type)],
                                         file.metadata.min_is_white ? ", min is white" : "")},
                    {"channels", fmt::format("{}", fmt::join(file.metadata.channel_names, ", "))}};
  if (!file.metadata.description.empty()) lines.emplace_back("description", file.metadata.description);
  describe_place(raster, lines);
  const InputMatch input{path};
  const SurfaceFiles files{&job, {&input, 1}};
  const SurveyOptions survey{memory_budget(options.memory), options.cancel, Look::whole};
  try {
    const Scene scene(files, survey);
    const KernelSetup& setup = scene.north_up().setup;
    describe_meaning(scene.surface().meaning(), lines);
    std::string scale = setup.scale;
    if (setup.value_limit) {
      const double limit = *setup.value_limit * std::abs(scene.surface().meaning().values.scale);
      scale += fmt::format(", unless a value is beyond +-{:g}", limit);
    }
    lines.emplace_back("scale", scale);
    if (!setup.warning.empty()) lines.emplace_back("warning", setup.warning);
  } catch (const Error& error) {
    options.cancel.check();
    lines.emplace_back("needs", error.what());
  }
  return lines;
}

}  // namespace normbake
