#include "pipeline/formats/gdal/gdal_drivers.h"

#include <gdal_frmts.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include "pipeline/formats/gdal/driver_quirks.h"
#include "pipeline/formats/gdal/gdal_scope.h"
#include "pipeline/formats/gdal/hdf5_files.h"
#include "pipeline/formats/gdal/served_images.h"

// Some builds of GDAL have these in plug-ins of their own.
#pragma weak GDALRegister_netCDF
#pragma weak GDALRegister_BAG
#pragma weak GDALRegister_JP2OpenJPEG

namespace normbake {
namespace {

using enum GdalDriver::Joins;
using enum GdalDriver::Access;

// clang-format off
const std::array kDrivers{
    GdalDriver{.name = "GTiff", .add = GDALRegister_GTiff, .joins = at_start, .may_be_sparse = true},
    GdalDriver{.name = "VRT", .add = GDALRegister_VRT, .joins = at_start},
    GdalDriver{.name = "SRTMHGT", .add = GDALRegister_SRTMHGT, .joins = at_start},
    GdalDriver{.name = "DTED", .add = GDALRegister_DTED, .joins = at_start},
    GdalDriver{.name = "AAIGrid", .add = GDALRegister_AAIGrid, .joins = at_start},
    GdalDriver{.name = "PNG", .add = GDALRegister_PNG, .joins = at_start},
    GdalDriver{.name = "JPEG", .add = GDALRegister_JPEG, .joins = at_start},
    GdalDriver{.name = kServingDriver, .add = register_serving_driver, .joins = at_start},
    GdalDriver{.name = "ENVI", .add = GDALRegister_ENVI, .joins = when_needed, .check = require_all_samples},
    // It would take ENVI's files if it came first.
    GdalDriver{.name = "EHdr", .add = [] { GDALRegister_ENVI(); GDALRegister_EHdr(); }, .joins = when_needed,
               .check = require_all_samples},
    GdalDriver{.name = "netCDF", .add = GDALRegister_netCDF, .plugin = "netCDF", .part_prefix = "NETCDF",
               .uses_hdf5 = true, .vet = vet_hdf5, .amend = amend_netcdf, .held_bytes = chunk_cache_bytes},
    GdalDriver{.name = "BAG", .add = GDALRegister_BAG, .plugin = "HDF5",
               .uses_hdf5 = true, .vet = vet_hdf5, .amend = amend_bag},
    GdalDriver{.name = "HFA", .add = GDALRegister_HFA},
    GdalDriver{.name = "AIG", .add = GDALRegister_AIGrid},
    GdalDriver{.name = "GPKG", .add = RegisterOGRGeoPackage, .part_prefix = "GPKG"},
    GdalDriver{.name = "USGSDEM", .add = GDALRegister_USGSDEM},
    GdalDriver{.name = "ISIS3", .add = GDALRegister_ISIS3, .masks_special_values = true, .vet = vet_isis_core},
    GdalDriver{.name = "PDS", .add = GDALRegister_PDS, .helper = "JP2OpenJPEG",
               .vet = vet_compressed_file, .amend = amend_pds3},
    GdalDriver{.name = "PDS4", .add = GDALRegister_PDS4, .masks_special_values = true},
    GdalDriver{.name = "JP2OpenJPEG", .add = GDALRegister_JP2OpenJPEG, .plugin = "JP2OpenJPEG",
               .held_bytes = jpeg_2000_bytes},
    GdalDriver{.name = "BT", .add = GDALRegister_BT, .access = whole, .amend = amend_binary_terrain},
    GdalDriver{.name = "Terragen", .add = GDALRegister_Terragen, .amend = amend_terragen},
    GdalDriver{.name = "GSAG", .add = GDALRegister_GSAG, .access = from_the_top},
    GdalDriver{.name = "GSBG", .add = GDALRegister_GSBG},
    GdalDriver{.name = "GS7BG", .add = GDALRegister_GS7BG},
    GdalDriver{.name = "SAGA", .add = GDALRegister_SAGA, .amend = amend_saga},
    GdalDriver{.name = "RST", .add = GDALRegister_IDRISI},
};
// clang-format on

using OpenFunction = GDALDataset* (*)(GDALOpenInfo*);

/// Of each guarded driver, the function that the guard stands before.
std::array<std::atomic<OpenFunction>, kDrivers.size()> own_open_functions;

thread_local const Permit* current_permit = nullptr;

size_t index_of(std::string_view name) {
  return std::ranges::find(kDrivers, name, &GdalDriver::name) - kDrivers.begin();
}

/// The host's own calls pass.
GDALDataset* open_if_permitted(GDALDriver* driver, GDALOpenInfo* file) {
  const bool is_permitted =
      current_permit != nullptr && current_permit->covers(driver->GetDescription(), file->pszFilename);
  if (GdalScope::is_active() && !is_permitted) return nullptr;
  return own_open_functions.at(index_of(driver->GetDescription())).load()(file);
}

GDALDriver* find_registered(const GdalDriver& driver) {
  return GetGDALDriverManager()->GetDriverByName(std::string(driver.name).c_str());
}

void ensure_registered(const GdalDriver& driver) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (find_registered(driver) != nullptr) return;
  if (driver.add != nullptr) driver.add();
#if GDAL_VERSION_NUM >= GDAL_COMPUTE_VERSION(3, 8, 0)
  if (driver.add == nullptr) GetGDALDriverManager()->LoadPlugin(driver.plugin);
#endif
  GDALDriver* registered = find_registered(driver);
  if (registered == nullptr || driver.joins != guarded) return;
  own_open_functions.at(index_of(driver.name)) = registered->pfnOpen;
  registered->pfnOpenWithDriverArg = open_if_permitted;
  registered->pfnOpen = nullptr;
}

}  // namespace

const GdalDriver& gdal_driver(std::string_view name) { return kDrivers.at(index_of(name)); }

void register_first_drivers() {
  for (const GdalDriver& driver : kDrivers) {
    if (driver.joins == at_start) driver.add();
  }
}

bool host_has_more_drivers() {
  for (int index = 0; index < GDALGetDriverCount(); ++index) {
    const GDALDriver* driver = GetGDALDriverManager()->GetDriver(index);
    const size_t row = index_of(driver->GetDescription());
    if (row == kDrivers.size()) return true;
    if (kDrivers.at(row).joins == guarded && driver->pfnOpenWithDriverArg != open_if_permitted) return true;
  }
  return false;
}

Permit::Permit(const GdalDriver& driver, std::string name)
    : driver_(driver), name_(std::move(name)), outer_(current_permit) {
  if (driver.joins != at_start) ensure_registered(driver);
  if (driver.helper != nullptr) ensure_registered(gdal_driver(driver.helper));
  current_permit = this;
}

Permit::~Permit() { current_permit = outer_; }

bool Permit::covers(std::string_view driver, std::string_view name) const {
  return (driver == driver_.name && name == name_) || (driver_.helper != nullptr && driver == driver_.helper);
}

}  // namespace normbake
