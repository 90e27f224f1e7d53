#pragma once

// In the GDAL plug-in: the HDF5 library, which lies under netCDF-4 and BAG.

#include <mutex>

#include "pipeline/platform/file.h"

namespace normbake {

/// Surrounds every use of a driver that calls netCDF or HDF5. Neither is reentrant, and HDF5 prints its errors.
class Hdf5Turn {
 public:
  Hdf5Turn();
  Hdf5Turn(const Hdf5Turn&) = delete;
  Hdf5Turn& operator=(const Hdf5Turn&) = delete;
  ~Hdf5Turn();

 private:
  std::unique_lock<std::recursive_mutex> lock_;
  int (*printer_)(int64_t, void*) = nullptr;
  void* printer_data_ = nullptr;
};

/// Throws if an HDF5 file is damaged or takes anything from another file. Passes a file of another kind.
void vet_hdf5(const Path& path);

}  // namespace normbake
