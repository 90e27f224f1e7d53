#pragma once

#include <cpl_conv.h>
#include <cpl_error.h>

#include <deque>
#include <optional>
#include <string>

#include "pipeline/formats/gdal/gdal_drivers.h"
#include "pipeline/formats/gdal/hdf5_files.h"
#include "pipeline/platform/file.h"

namespace normbake {

/// Surrounds every use of GDAL. On this thread it keeps GDAL off the network, stops it from running code
/// or writing beside an input, and collects its errors instead of printing them. It changes no setting of the process.
class GdalScope {
 public:
  GdalScope();
  /// For calls on a dataset of this driver.
  explicit GdalScope(const GdalDriver& driver);
  GdalScope(const GdalScope&) = delete;
  GdalScope& operator=(const GdalScope&) = delete;
  ~GdalScope();

  /// Whether this thread is within one.
  [[nodiscard]] static bool is_active();

  /// Throws, naming `path`, if a call failed or GDAL has reported an error.
  void check(bool succeeded, const Path& path) const;
  /// Forgets errors about things that the caller can do without.
  void clear() { error_.clear(); }

 private:
  std::deque<CPLConfigOptionSetter> options_;
  std::string error_;
  std::optional<Hdf5Turn> turn_;
};

/// Whether the program around the library lets PROJ download grids, which cannot be forbidden for one thread.
[[nodiscard]] bool proj_may_connect();

/// What to do about that.
inline constexpr const char* kProjNetworkRemedy = "call OSRSetPROJEnableNetwork(0), or set PROJ_NETWORK=OFF";

}  // namespace normbake
