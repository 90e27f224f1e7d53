#pragma once

#include <cpl_conv.h>
#include <cpl_error.h>

#include <deque>
#include <string>

#include "pipeline/platform/file.h"

namespace normbake {

/// Surrounds every use of GDAL. On this thread it keeps GDAL off the network, stops it from running code
/// or writing beside an input, and collects its errors instead of printing them.
class GdalScope {
 public:
  GdalScope();
  GdalScope(const GdalScope&) = delete;
  GdalScope& operator=(const GdalScope&) = delete;
  ~GdalScope();

  /// Throws, naming `path`, if a call failed or GDAL has reported an error.
  void check(bool succeeded, const Path& path) const;
  /// Forgets errors about things that the caller can do without.
  void clear() { error_.clear(); }

 private:
  std::deque<CPLConfigOptionSetter> options_;
  std::string error_;
};

}  // namespace normbake
