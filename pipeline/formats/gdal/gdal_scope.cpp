#include "pipeline/formats/gdal/gdal_scope.h"

#include <cpl_http.h>
#include <gdal.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

#include <algorithm>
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

/// These know their files by a signature or a name, so it does no harm that they precede what a host registers later.
void register_drivers() {
  for (const auto add_driver : {GDALRegister_GTiff, GDALRegister_VRT, GDALRegister_SRTMHGT, GDALRegister_DTED,
                                GDALRegister_AAIGrid, GDALRegister_PNG, GDALRegister_JPEG}) {
    add_driver();
  }
}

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
  std::call_once(once, register_drivers);
  for (const auto& [key, value] : kOptions) options_.emplace_back(key, value, false);
  CPLPushErrorHandlerEx(keep_first_error, &error_);
  CPLHTTPPushFetchCallback(refuse_fetch, nullptr);
}

GdalScope::~GdalScope() {
  CPLHTTPPopFetchCallback();
  CPLPopErrorHandler();
}

void GdalScope::check(bool succeeded, const Path& path) const {
  if (succeeded && error_.empty()) return;
  throw Error(path, "cannot be read (" + (error_.empty() ? "it is not the format that it seems" : error_) +
                        "); copy or export it again");
}

void register_header_drivers() {
  static std::once_flag once;
  std::call_once(once, [] {
    GDALRegister_ENVI();
    GDALRegister_EHdr();
  });
}

bool host_has_more_drivers() {
  constexpr std::array<std::string_view, 9> kOurs{"GTiff", "VRT",  "SRTMHGT", "DTED", "AAIGrid",
                                                  "PNG",   "JPEG", "ENVI",    "EHdr"};
  for (int index = 0; index < GDALGetDriverCount(); ++index) {
    if (std::ranges::count(kOurs, GDALGetDriverShortName(GDALGetDriver(index))) == 0) return true;
  }
  return false;
}

bool proj_may_connect() { return OSRGetPROJEnableNetwork() != 0; }

}  // namespace normbake
