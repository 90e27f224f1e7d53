#pragma once

// In the GDAL plug-in: the drivers that normbake uses, and what each needs to give the right heights safely.

#include <gdal_priv.h>

#include "pipeline/formats/decoder.h"

namespace normbake {

struct GdalDriver {
  enum class Joins : uint8_t {
    at_start,     ///< it knows its files by a signature or a name, so it may precede what a host registers later
    when_needed,  ///< it takes any file beside a `.hdr`, also from such later drivers
    guarded,      ///< when needed; and for normbake it opens only what a `Permit` names
  };
  enum class Access : uint8_t {
    by_blocks,
    from_the_top,  ///< a second decoder would have to go through the file again
    whole,         ///< its blocks are columns
  };

  std::string_view name;
  void (*add)() = nullptr;  ///< null where GDAL was built with it as a plug-in
  Joins joins = Joins::guarded;
  Access access = Access::by_blocks;
  const char* plugin = nullptr;       ///< GDAL's, which would hold it
  const char* helper = nullptr;       ///< a guarded driver that it calls
  const char* part_prefix = nullptr;  ///< of the names by which it opens one raster of a file with several
  bool may_be_sparse = false;
  bool masks_special_values = false;  ///< such as saturation, beside its nodata value
  bool uses_hdf5 = false;
  /// Before a file is opened: throws if it could lead GDAL elsewhere.
  void (*vet)(const Path&) = nullptr;
  /// After: throws if GDAL would give wrong samples.
  void (*check)(const Path&, GDALDataset&) = nullptr;
  /// Adds what the file says and GDAL leaves out.
  void (*amend)(const Path&, GDALDataset&, Metadata&) = nullptr;
  /// What an open dataset holds besides its blocks.
  uint64_t (*held_bytes)(const Path&, GDALDataset&) = nullptr;
};

/// The row of the driver with this name, which must have one.
[[nodiscard]] const GdalDriver& gdal_driver(std::string_view name);

void register_first_drivers();

/// Whether the program around the library has registered drivers that normbake does not use or guard. Some connect.
[[nodiscard]] bool host_has_more_drivers();

/// Registers a driver if need be, and lets it open one name on this thread. GDAL opens masks, overviews and what they
/// name with any driver, and netCDF's would fetch a URL through a library that no setting of GDAL's reaches.
class Permit {
 public:
  Permit(const GdalDriver& driver, std::string name);
  Permit(const Permit&) = delete;
  Permit& operator=(const Permit&) = delete;
  ~Permit();

  [[nodiscard]] bool covers(std::string_view driver, std::string_view name) const;

 private:
  const GdalDriver& driver_;
  std::string name_;
  const Permit* outer_;
};

}  // namespace normbake
