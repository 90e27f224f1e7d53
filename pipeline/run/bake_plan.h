#pragma once

#include "pipeline/plan/memory_plan.h"
#include "pipeline/plan/task.h"
#include "pipeline/run/band_pipeline.h"

namespace normbake {

/// The bake of one area of a surface into some targets, planned from the headers and then carried out.
class BakePlan {
 public:
  /// `area` is north up. Throws if an output cannot hold the image.
  BakePlan(const Scene& scene, const Rect& area, std::span<const Target> targets, uint64_t budget);

  /// The largest of its passes.
  [[nodiscard]] const MemoryPlan& memory() const { return memory_; }

  /// Returns the outputs in the order of the targets, complete, but not yet flushed nor under their names.
  /// `on_progress` gets the share of the bake that each band adds.
  [[nodiscard]] std::vector<std::unique_ptr<OpenOutput>> run(const std::function<void(double)>& on_progress,
                                                             Cancel cancel, Hashing hashing) const;

  /// For one target that is no file. `make_encoder` gets a layout that outlives the encoder.
  void run_into(const std::function<std::unique_ptr<Encoder>(const OutputLayout&)>& make_encoder, Cancel cancel) const;

 private:
  /// One reading of the area. A second is needed where a GeoTIFF keeps a south-up input's grid while other formats
  /// turn north up, and for a second radius of horizons or image of roughness.
  struct Pass {
    const SceneView* view;
    Rect area;
    int horizon_radius = 0;  ///< 0 without horizons
    const RoughnessImage* roughness = nullptr;
    int band_rows = 0;
    std::vector<PlannedOutput> outputs;
    std::vector<size_t> target_indices;
    Planes wanted;  ///< by any of the outputs
    int slots = 1;

    [[nodiscard]] PlaneBaker baker() const { return view->baker_for(wanted, horizon_radius); }
  };

  [[nodiscard]] Pass& pass_for(const Target& target, const Rect& area);
  [[nodiscard]] BakeTraits traits_of(const Pass& pass, const Rect& area) const;
  void fit_into(uint64_t budget, Pass& pass);
  [[nodiscard]] BandPass bands_of(const Pass& pass, Cancel cancel) const;
  void produce(const Pass& pass, int y, int rows, const PlaneSink& sink) const;

  const Scene& scene_;
  const Surface& surface_;
  size_t target_count_;
  std::vector<Pass> passes_;
  MemoryPlan memory_;
};

}  // namespace normbake
