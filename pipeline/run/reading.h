#pragma once

#include "pipeline/formats/formats.h"
#include "pipeline/plan/scene.h"

namespace normbake {

/// One reading of a view of a scene, which gives the planes of some outputs. Areas are in the view's own pixels.
class Reading {
 public:
  Reading(const Scene& scene, const SceneView& view) : scene_(&scene), view_(&view) {}

  /// It serves one radius of horizons, and one image of roughness.
  [[nodiscard]] bool suits(const JobOutput& output) const;
  /// From now on, rows have what `planes` are made from.
  void add(const JobOutput& output, const Planes& planes);

  [[nodiscard]] const SceneView& view() const { return *view_; }
  [[nodiscard]] PlaneBaker baker() const { return view_->baker_for(wanted_, horizon_radius_); }
  /// The height of band that suits its halo.
  [[nodiscard]] int band_rows(const Rect& area) const;
  /// Lets the image of roughness keep what `area` needs, and returns the bytes.
  [[nodiscard]] uint64_t reserve_roughness(const Rect& area) const;

  /// Any thread may call it.
  void produce(const Rect& band, const PlaneSink& sink) const;

 private:
  const Scene* scene_;
  const SceneView* view_;
  int horizon_radius_ = 0;  ///< 0 without horizons
  const RoughnessImage* roughness_ = nullptr;
  Planes wanted_;
};

/// `area` is north up. They follow from the kernel alone, so that no output's bytes depend on the job's other outputs.
[[nodiscard]] BakeTraits bake_traits(const Scene& scene, const SceneView& view, const Rect& area);

}  // namespace normbake
