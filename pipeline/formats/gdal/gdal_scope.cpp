#include "pipeline/formats/gdal/gdal_scope.h"

#include <gdal.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

#include <array>
#include <mutex>

namespace normbake {
namespace {

constexpr std::array<std::array<const char*, 2>, 10> kOptions{{
    {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"},
    {"GDAL_VRT_ENABLE_PYTHON", "NO"},
    {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"},
    {"GDAL_DISABLE_READDIR_ON_OPEN", "TRUE"},  // listing a folder of tiles for each tile is quadratic
    {"GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE"},
    {"GDAL_DTED_SINGLE_BLOCK", "YES"},
    {"DTED_VERIFY_CHECKSUM", "YES"},
    {"AAIGRID_DATATYPE", "Float64"},
    {"GTIFF_REPORT_COMPD_CS", "YES"},
    {"VRT_SHARED_SOURCE", "0"},
}};

void set_up_gdal() {
  for (const auto add_driver :
       {GDALRegister_GTiff, GDALRegister_VRT, GDALRegister_SRTMHGT, GDALRegister_DTED, GDALRegister_AAIGrid,
        GDALRegister_PNG, GDALRegister_JPEG, GDALRegister_ENVI, GDALRegister_EHdr}) {
    add_driver();
  }
  OSRSetPROJEnableNetwork(0);
  GDALSetCacheMax64(32 << 20);  // normbake has its own cache
}

void keep_first_error(CPLErr level, CPLErrorNum /*number*/, const char* message) {
  auto& error = *static_cast<std::string*>(CPLGetErrorHandlerUserData());
  const bool made_up_pixels = std::string_view(message).starts_with("JPEGLib");
  if ((level >= CE_Failure || made_up_pixels) && error.empty()) error = message;
}

}  // namespace

GdalScope::GdalScope() {
  static std::once_flag once;
  std::call_once(once, set_up_gdal);
  for (const auto& [key, value] : kOptions) options_.emplace_back(key, value, false);
  CPLPushErrorHandlerEx(keep_first_error, &error_);
}

GdalScope::~GdalScope() { CPLPopErrorHandler(); }

void GdalScope::check(bool succeeded, const Path& path) const {
  if (succeeded && error_.empty()) return;
  throw Error(path, "cannot be read (" + (error_.empty() ? "it is not the format that it seems" : error_) +
                        "); copy or export it again");
}

}  // namespace normbake
