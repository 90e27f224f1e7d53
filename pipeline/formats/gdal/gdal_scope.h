#pragma once

#include <cpl_conv.h>
#include <cpl_error.h>

#include <deque>
#include <string>

#include "pipeline/platform/file.h"

namespace normbake {

/// Surrounds every use of GDAL. On this thread it keeps GDAL off the network, stops it from running code
/// or writing beside an input, and collects its errors instead of printing them. It changes no setting of the process.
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

/// ENVI and EHdr take any file beside a `.hdr`, also from drivers that a host registers later. So they wait until
/// needed.
void register_header_drivers();

/// Whether the program around the library has registered drivers that normbake does not use. Some of those connect.
[[nodiscard]] bool host_has_more_drivers();

/// Whether that program lets PROJ download grids, which cannot be forbidden for one thread.
[[nodiscard]] bool proj_may_connect();

/// What to do about that.
inline constexpr const char* kProjNetworkRemedy = "call OSRSetPROJEnableNetwork(0), or set PROJ_NETWORK=OFF";

}  // namespace normbake
