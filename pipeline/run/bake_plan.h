#pragma once

#include "pipeline/plan/memory_plan.h"
#include "pipeline/plan/task.h"
#include "pipeline/run/band_pipeline.h"
#include "pipeline/run/reading.h"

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

  /// These two are for one target, whose pass the caller runs. It must not outlive this.
  [[nodiscard]] const OutputLayout& sole_layout() const { return passes_.front().outputs.front().layout; }
  [[nodiscard]] BandPass sole_pass(Cancel cancel) const { return bands_of(passes_.front(), cancel); }

 private:
  /// One reading of the area. A second is needed where a GeoTIFF keeps a south-up input's grid while other formats
  /// turn north up, and for a second radius of horizons or image of roughness.
  struct Pass {
    Reading reading;
    Rect area;
    int band_rows = 0;
    std::vector<PlannedOutput> outputs;
    std::vector<size_t> target_indices;
    int slots = 1;
  };

  [[nodiscard]] Pass& pass_for(const Target& target, const Rect& area);
  void fit_into(uint64_t budget, Pass& pass);
  [[nodiscard]] static BandPass bands_of(const Pass& pass, Cancel cancel);

  const Scene& scene_;
  size_t target_count_;
  std::vector<Pass> passes_;
  MemoryPlan memory_;
};

}  // namespace normbake
