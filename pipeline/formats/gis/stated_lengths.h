#pragma once

// Where GDAL reads zeros beyond a file's end, the file's own directory shows that it is cut short.

#include <vector>

#include "pipeline/platform/file.h"

namespace normbake {

/// Passes netCDF-4, where HDF5 notices by itself.
void require_whole_netcdf(const Path& path);

/// Checks its spill files too.
void require_whole_erdas(const Path& path);

/// The `.ige` in which a large ERDAS image has its samples.
[[nodiscard]] std::vector<Path> erdas_spill_files(const Path& path);

}  // namespace normbake
