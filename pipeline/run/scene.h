#pragma once

#include "pipeline/run/kernel_setup.h"

namespace normbake {

/// A surface with its kernel, seen one way round.
struct SceneView {
  Orientation from_north_up;
  SourcePtr source;
  std::optional<Georeference> georeference;
  KernelSetup setup;
};

/// A surface with the kernel that its job sets up for it: all that a bake reads.
class Scene {
 public:
  /// `files` outlives the scene.
  Scene(const SurfaceFiles& files, const SurveyOptions& options);

  [[nodiscard]] const Surface& surface() const { return surface_; }
  [[nodiscard]] const SceneView& north_up() const { return views_.front(); }
  /// As the input's georeferencing has it. Usually the same view.
  [[nodiscard]] const SceneView& own_grid() const { return views_.back(); }

 private:
  [[nodiscard]] SceneView set_up_view(Orientation orientation) const;

  const Job& job_;
  Surface surface_;
  std::vector<SceneView> views_;
};

}  // namespace normbake
