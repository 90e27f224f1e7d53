#pragma once

#include "pipeline/job/job.h"
#include "pipeline/surface/surface.h"

namespace normbake {

/// The files of an output's image of roughness: none, one, or one for each of the input's tiles.
[[nodiscard]] std::vector<InputMatch> roughness_files(std::span<const InputMatch> inputs, const JobOutput& output);

/// An image of roughness, which lies on the input pixel for pixel.
class RoughnessImage {
 public:
  /// Throws unless it has the size of `input`.
  RoughnessImage(std::vector<InputMatch> files, const JobOutput& output, const Surface& input,
                 const SurveyOptions& options);

  /// North up.
  [[nodiscard]] const SourcePtr& source() const { return source_; }
  /// From what the source yields to 0..1.
  [[nodiscard]] const ValueMap& values() const { return surface_.meaning().values; }
  [[nodiscard]] BlockCache& cache() const { return surface_.cache(); }

 private:
  std::vector<InputMatch> files_;
  Surface surface_;
  SourcePtr source_;
};

}  // namespace normbake
