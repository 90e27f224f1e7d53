#pragma once

#include "pipeline/plan/scene.h"

namespace normbake {

/// By how much the view's slopes must be multiplied to have this mean tilt, in degrees. It bakes a fixed sample on all
/// cores. Nothing if all is level; throws if too much is.
[[nodiscard]] std::optional<double> factor_for_tilt(double degrees, const SceneView& view, BlockCache& cache,
                                                    const SurveyOptions& options);

}  // namespace normbake
