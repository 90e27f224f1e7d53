#pragma once

// In the GDAL plug-in: the functions that the rows of gdal_drivers.cpp name. Each needs a `GdalScope` around it.

#include <gdal_priv.h>

#include "pipeline/formats/decoder.h"

namespace normbake {

/// GDAL reads zeros beyond the end of an ENVI file.
void require_all_samples(const Path& path, GDALDataset& dataset);

/// The two kinds of label whose samples GDAL opens with any driver.
void vet_isis_core(const Path& label);
void vet_compressed_file(const Path& label);

void amend_netcdf(const Path& path, GDALDataset& dataset, Metadata& metadata);
void amend_bag(const Path& path, GDALDataset& dataset, Metadata& metadata);
void amend_pds3(const Path& path, GDALDataset& dataset, Metadata& metadata);
void amend_binary_terrain(const Path& path, GDALDataset& dataset, Metadata& metadata);
void amend_terragen(const Path& path, GDALDataset& dataset, Metadata& metadata);
void amend_saga(const Path& path, GDALDataset& dataset, Metadata& metadata);

[[nodiscard]] uint64_t chunk_cache_bytes(const Path& path, GDALDataset& dataset);
[[nodiscard]] uint64_t jpeg_2000_bytes(const Path& path, GDALDataset& dataset);

}  // namespace normbake
