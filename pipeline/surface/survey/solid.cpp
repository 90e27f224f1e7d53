#include "pipeline/surface/survey/survey.h"

namespace normbake {
namespace {

/// Of one row of a raster; 0 if it cannot be read.
double share_of_light(Sampler& sampler, size_t index, int y, double threshold) {
  const Raster& raster = sampler.rasters()[index];
  const SampleRecipe recipe = in_own_values(interpret_mask(*raster.file, false));
  const std::vector<double> row = sampler.read(index, recipe, {0, y, raster.size.width, 1});
  const auto light = std::ranges::count_if(row, [&](double value) { return value >= threshold; });
  return static_cast<double>(light) / raster.size.width;
}

}  // namespace

Solid survey_solid(Sampler& sampler, double threshold, size_t top, size_t bottom) {
  threshold = lowered_for_rounding(threshold);
  const auto alpha_of = [](const ImageFile& file) -> std::optional<SampleRecipe> {
    const int alpha = find_channel(file.metadata, "a");
    return alpha < 0 ? std::nullopt : std::optional(unit_recipe(file, alpha));
  };
  if (sampler.any_below(threshold, alpha_of)) return Solid::opaque;
  const int last_row = sampler.rasters()[bottom].size.height - 1;
  const bool has_black_sky =
      share_of_light(sampler, top, 0, threshold) == 0 && share_of_light(sampler, bottom, last_row, threshold) > 0.5;
  return has_black_sky ? Solid::light : Solid::dark;
}

}  // namespace normbake
