#include "pipeline/inspect/info.h"

#include <fmt/ranges.h>

#include "pipeline/plan/memory_plan.h"
#include "pipeline/plan/scene.h"

namespace normbake {
namespace {

std::string describe_storage(const PixelLayout& layout) {
  if (layout.forward_only) return "rows, decoded from the top by one core";
  if (layout.block.width == layout.size.width) return "strips, decoded in parallel";
  return fmt::format("tiles of {}x{}, decoded in parallel", layout.block.width, layout.block.height);
}

void describe_place(const Raster& raster, Facts& facts) {
  const Orientation& turn = raster.orientation;
  if (turn != Orientation{}) {
    facts.emplace_back("turned", fmt::format("{}{}{}to be top row first", turn.transposed ? "transposed, " : "",
                                             turn.columns_reversed ? "columns reversed, " : "",
                                             turn.rows_reversed ? "rows reversed, " : ""));
  }
  const std::optional<Georeference> georeference = raster.georeference();
  if (!georeference) return;
  const Georeference& place = *georeference;
  facts.emplace_back("CRS", place.crs.name.empty() ? "none" : place.crs.name);
  facts.emplace_back("corners", fmt::format("{:.10g}, {:.10g} to {:.10g}, {:.10g}", place.x_at(0, 0), place.y_at(0, 0),
                                            place.x_at(raster.size.width, raster.size.height),
                                            place.y_at(raster.size.width, raster.size.height)));
}

void describe_meaning(const Interpretation& meaning, Facts& facts) {
  facts.insert(facts.end(), {{"height", meaning.channel_text},
                             {"values", meaning.values_text},
                             {"nodata", meaning.nodata_text},
                             {"kind", meaning.elevation ? "elevation" : "texture"}});
}

}  // namespace

Facts describe_input(const Path& path, const Settings& settings, uint64_t memory, Cancel cancel) {
  constexpr std::array kTypeNames{"uint8", "int8", "uint16", "int16", "uint32", "int32", "half", "float32", "float64"};
  const Raster raster = Raster::open(path, settings.read);
  const ImageFile& file = *raster.file;
  Facts facts{{"file", path.string()},
              {"format", std::string(file.metadata.format) + "; " + describe_storage(file.layout)},
              {"size", fmt::format("{}x{}", raster.size.width, raster.size.height)},
              {"type", fmt::format("{}{}", kTypeNames[static_cast<size_t>(file.layout.type)],
                                   file.metadata.min_is_white ? ", min is white" : "")},
              {"channels", fmt::format("{}", fmt::join(file.metadata.channel_names, ", "))}};
  if (!file.metadata.description.empty()) facts.emplace_back("description", file.metadata.description);
  describe_place(raster, facts);
  const Job job{.kernel = settings.planet_radius ? KernelKind::spherical : KernelKind::planar, .settings = settings};
  const InputMatch input{path};
  const SurfaceFiles files{&job, {&input, 1}};
  const SurveyOptions survey{memory > 0 ? memory : default_memory_budget(), cancel, Look::whole};
  try {
    const Scene scene(files, survey);
    const KernelSetup& setup = scene.north_up().setup;
    describe_meaning(scene.surface().meaning(), facts);
    facts.emplace_back("scale", setup.scale + (setup.value_limit ? ", unless a value is beyond +-16" : ""));
    if (!setup.warning.empty()) facts.emplace_back("warning", setup.warning);
  } catch (const Error& error) {
    cancel.check();
    facts.emplace_back("needs", error.what());
  }
  return facts;
}

}  // namespace normbake
