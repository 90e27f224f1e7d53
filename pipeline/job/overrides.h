#pragma once

// What a job says about some of its inputs: `exclude` and `overrides`.

#include <memory>

#include "pipeline/job/glob.h"
#include "pipeline/options/value.h"

namespace normbake {

class Faults;
struct JobFile;
struct Scope;

/// Other options for the inputs that match.
struct Override {
  Value::Ptr map;  ///< as it was written. Jobs that have it by an alias share it
  std::vector<Glob> match;
  bool is_default = false;  ///< rather than written on the job
};

/// Those of the farthest defaults come first, and the job's own last.
struct Exceptions {
  std::vector<Glob> exclude;
  std::vector<std::shared_ptr<const Override>> overrides;

  /// Adds those of a job or of some defaults, whose keys are in `scope`. It checks each option by itself.
  void read(const Value& map, bool is_default, const Scope& scope, const JobFile& file, Faults& faults);
  /// An output's own option wins, so one that all `outputs` have would make a job's override come to nothing.
  void check_not_hidden(const std::vector<Value::Ptr>& outputs, const Scope& of_output, Faults& faults) const;
};

}  // namespace normbake
