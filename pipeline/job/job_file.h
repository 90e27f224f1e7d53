#pragma once

#include <algorithm>

#include "pipeline/job/overrides.h"

namespace normbake {

/// What the jobs of one job file share.
struct JobFile {
  Path folder;
  std::vector<Path> included;
  std::vector<Value::Ptr> defaults;  ///< of the included files, and then its own
  Exceptions exceptions;             ///< in those
  std::vector<std::string> warnings;

  /// Where a relative path that is written at `place` starts.
  [[nodiscard]] Path folder_of(const Place& place) const {
    const bool is_included = std::find(included.begin(), included.end(), place.file) != included.end();
    return is_included ? Path(place.file).parent_path() : folder;
  }
};

}  // namespace normbake
