#pragma once

// The survey: what samples mean, where a header does not say. Each rule gives a part of the `Verdict`, or throws
// an error that names the option to give. Callers skip a rule whose option the user has given.

#include "pipeline/geo/tile_layout.h"
#include "pipeline/surface/interpretation.h"
#include "pipeline/surface/survey/sampler.h"

namespace normbake {

/// Whether headerless files whose type only their extension gave are big-endian. Throws if they are not that type
/// at all, or not that shape.
[[nodiscard]] bool survey_headerless(Sampler& sampler, const ReadSettings& settings);

/// Which channel holds the height. Throws for a normal map, and for heights packed in a way that must be named.
/// `look` is how much must be seen before all channels but one count as idle.
[[nodiscard]] ChannelVerdict survey_channels(Sampler& sampler, const ReadSettings& settings, Look look);

/// How a normal map is stored. With `is_named`, the user has given its convention; without, this throws for a
/// picture that is no normal map.
[[nodiscard]] VectorVerdict survey_vectors(Sampler& sampler, bool is_named);

/// How many rows or columns neighbouring tiles share. `recipe_for` gives a file's values.
[[nodiscard]] int survey_overlap(Sampler& sampler, std::span<const TileAddress> addresses, bool y_runs_up,
                                 const std::function<SampleRecipe(const ImageFile&)>& recipe_for);

/// Which pixels of 2D terrain are ground. `top` and `bottom` are rasters that lie on those borders.
[[nodiscard]] Solid survey_solid(Sampler& sampler, double threshold, size_t top, size_t bottom);

/// What the heights of elevation data are measured against, in metres.
struct Relief {
  double pixel_width = 1;
  double pixel_height = 1;
  double planet_radius = 0;  ///< of a kernel that adds the heights to it
  bool is_on_earth = false;
  bool is_assumed = false;  ///< from the files alone, so it may be refused
};

/// Whether the heights are radii. Throws if no land could have them or their slopes.
[[nodiscard]] bool survey_scale(Sampler& sampler, const Relief& relief,
                                const std::function<Interpretation(const ImageFile&)>& interpret);

}  // namespace normbake
