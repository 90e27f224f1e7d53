#pragma once

#include "pipeline/surface/source.h"

namespace normbake {

/// A bake has met samples that its survey did not see, and that would have changed the verdict.
class Contradiction : public Error {
 public:
  explicit Contradiction(const Error& error) : Error(error) {}
};

/// What a verdict or a default rests on: that `watched` stays within `range`.
struct Expectation {
  SourcePtr watched;  ///< null for the guarded source itself
  ValueRange range;
  std::exception_ptr failure;
};

/// `source`, whose readers throw where an expectation fails. The watched sources show the same files.
[[nodiscard]] SourcePtr guarded(SourcePtr source, std::vector<Expectation> expectations);

}  // namespace normbake
