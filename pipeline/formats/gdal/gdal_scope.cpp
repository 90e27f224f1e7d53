#include "pipeline/formats/gdal/gdal_scope.h"

#include <cpl_http.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include <array>
#include <mutex>

namespace normbake {
namespace {

constexpr std::array<std::array<const char*, 2>, 15> kOptions{{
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
    {"CPL_VSIL_GZIP_SAVE_INFO", "NO"},            // it would outlast a change of the file
    {"GDAL_NUM_THREADS", "1"},                    // other threads have none of these settings
    {"GDAL_ONE_BIG_READ", "NO"},                  // that way reads zeros beyond a file's end
    {"OGR_SQLITE_PRAGMA", "trusted_schema=OFF"},  // a GeoPackage's views call none of GDAL's functions
    {"SPATIALITE_LOAD", "NO"},                    // nor those that read files and fetch schemas
}};

thread_local int scope_depth = 0;

CPLHTTPResult* refuse_fetch(const char* /*url*/, CSLConstList /*options*/, GDALProgressFunc /*progress*/,
                            void* /*progress_data*/, CPLHTTPFetchWriteFunc /*write*/, void* /*write_data*/,
                            void* /*data*/) {
  auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
  result->nStatus = 1;
  result->pszErrBuf = CPLStrdup("normbake does not use the network");
  return result;
}

void keep_first_error(CPLErr level, CPLErrorNum /*number*/, const char* message) {
  auto& error = *static_cast<std::string*>(CPLGetErrorHandlerUserData());
  const bool made_up_pixels = std::string_view(message).starts_with("JPEGLib");
  if ((level >= CE_Failure || made_up_pixels) && error.empty()) error = message;
}

}  // namespace

GdalScope::GdalScope() {
  static std::once_flag once;
  std::call_once(once, register_first_drivers);
  ++scope_depth;
  for (const auto& [key, value] : kOptions) options_.emplace_back(key, value, false);
  CPLPushErrorHandlerEx(keep_first_error, &error_);
  CPLHTTPPushFetchCallback(refuse_fetch, nullptr);
}

GdalScope::GdalScope(const GdalDriver& driver) : GdalScope() {
  if (driver.uses_hdf5) turn_.emplace();
}

GdalScope::~GdalScope() {
  --scope_depth;
  CPLHTTPPopFetchCallback();
  CPLPopErrorHandler();
}

void GdalScope::check(bool succeeded, const Path& path) const {
  if (succeeded && error_.empty()) return;
  throw Error(path, "cannot be read (" + (error_.empty() ? "it is not the format that it seems" : error_) +
                        "); copy or export it again");
}

bool GdalScope::is_active() { return scope_depth > 0; }

bool proj_may_connect() { return OSRGetPROJEnableNetwork() != 0; }

}  // namespace normbake
