#pragma once

// From the options of a bake in memory to its job.

#include "normbake/array.h"
#include "pipeline/job/job.h"

namespace normbake {

/// What errors call the input.
inline constexpr const char* kArrayName = "(the image)";

/// Which arrays a bake is given.
struct GivenArrays {
  bool samples = false;
  bool roughness = false;

  bool operator==(const GivenArrays&) const = default;
};

/// A job with the rules of a TIFF output.
[[nodiscard]] Job read_image_job(const std::string& kernel, const Options& options, bool has_input);

/// A job as `bake_array` describes it. A thread keeps its last few, since reading one outlasts a small bake.
[[nodiscard]] std::shared_ptr<const Job> read_array_job(const std::string& kernel, const Options& options,
                                                        GivenArrays arrays);

/// Whether the job's own map has the key.
[[nodiscard]] bool is_given(const Job& job, std::string_view key);

}  // namespace normbake
