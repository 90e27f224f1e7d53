#include "pipeline/plan/job_inputs.h"

#include <fmt/core.h>

namespace normbake {

std::vector<InputMatch> JobInputs::find(const JobInput& input) const {
  std::vector<InputMatch> matches = input.pattern.find();
  if (!input.pattern.is_plain_path())
    std::erase_if(matches, [&](const InputMatch& match) { return is_output(match.path); });
  if (matches.empty()) {
    throw Error(
        input.place,
        fmt::format("'{}' matches no input; check the pattern (its wildcards are *, **, ? and [a-z]){}",
                    input.pattern.text(), input.place.file.empty() ? "" : ", which starts at the job file's folder"));
  }
  return matches;
}

bool JobInputs::is_output(const Path& path) const {
  const Provenance known = provenance_(path);
  if (known == Provenance::built) return true;
  return output_names_.could_make(path) && cannot_be_heights(path, known == Provenance::built_and_touched);
}

}  // namespace normbake
