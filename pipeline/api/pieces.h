#pragma once

// Baking an array as a piece of a larger surface.

#include "normbake/array.h"
#include "pipeline/plan/scene.h"

namespace normbake {

/// Gives a scene its verdict, so that it makes no survey.
class KnownVerdict final : public VerdictStore {
 public:
  explicit KnownVerdict(Verdict verdict) : verdict_(std::move(verdict)) {}

  [[nodiscard]] std::optional<Verdict> recall(const SurfaceFiles& /*files*/) override { return verdict_; }
  void keep(const SurfaceFiles& /*files*/, const Verdict& /*verdict*/, const std::set<size_t>& /*consulted*/) override {
  }

 private:
  Verdict verdict_;
};

/// The files of a job whose input is `image`, which outlives them.
[[nodiscard]] SurfaceFiles files_in_memory(const Job& job, const ImageFile& image);

/// What stands for the survey of the whole. Throws where the result would depend on more than the piece shows.
[[nodiscard]] Verdict verdict_for_piece(const Job& job, const ArrayInput& piece, const SurveyOptions& options);

/// Throws if `area` needs pixels from the far side of the surface, or from further away than `halo` says.
void check_reach_of_piece(const Scene& scene, const JobOutput& output, const Rect& area);

}  // namespace normbake
