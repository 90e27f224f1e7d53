#include "pipeline/base/gdal_crs.h"

#include <gdal_priv.h>
#include <ogr_spatialref.h>
#include <sys/mman.h>

#include <limits>
#include <map>
#include <memory>
#include <mutex>

#include "pipeline/base/gdal_scope.h"
#include "pipeline/base/tiff_handle.h"

namespace normbake {
namespace {

OGRSpatialReference parse(const std::string& definition) {
  OGRSpatialReference crs;
  crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  if (crs.SetFromUserInput(definition.c_str(), OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get()) !=
      OGRERR_NONE) {
    throw Error("its coordinate reference system is not understood; assign one with gdal_edit.py");
  }
  return crs;
}

/// How libtiff hands over a tag that is not its own depends on whether GDAL has declared it, which varies by version.
template <class Array>
Array array_tag(TIFF* tiff, uint32_t tag) {
  const TIFFField* field = TIFFFindField(tiff, tag, TIFF_ANY);
  typename Array::value_type* values = nullptr;
  const auto counted_by = [&](auto count) {
    return TIFFGetField(tiff, tag, &count, &values) == 1 ? Array(values, values + count) : Array();
  };
  if (field == nullptr) return {};
  if constexpr (std::is_same_v<Array, std::string>) {
    if (TIFFFieldPassCount(field) == 0) return TIFFGetField(tiff, tag, &values) == 1 ? values : "";
  }
  return TIFFFieldReadCount(field) == TIFF_VARIABLE2 ? counted_by(uint32_t{}) : counted_by(uint16_t{});
}

/// GDAL has no call for this, so it writes a one-pixel GeoTIFF in memory, and the keys are read back.
GeoKeys encode_keys(const std::string& definition) {
  const GdalScope scope;
  const std::string name = "/vsimem/normbake-keys.tif";
  {
    const GDALDatasetUniquePtr sample(
        GetGDALDriverManager()->GetDriverByName("GTiff")->Create(name.c_str(), 1, 1, 1, GDT_Byte, nullptr));
    OGRSpatialReference crs = parse(definition);
    if (crs.IsCompound() != 0) crs.StripVertical();  // normals have no height
    sample->SetSpatialRef(&crs);
  }
  vsi_l_offset size = 0;
  const std::unique_ptr<GByte, void (*)(void*)> bytes(VSIGetMemFileBuffer(name.c_str(), &size, 1), VSIFree);
  const File file(::memfd_create("keys", MFD_CLOEXEC), "GeoTIFF keys");
  file.write(0, std::as_bytes(std::span(bytes.get(), size)));
  const TiffHandle tiff(file, "r");
  return {array_tag<std::vector<uint16_t>>(tiff.get(), kGeoKeysTag),
          array_tag<std::vector<double>>(tiff.get(), kGeoNumbersTag), array_tag<std::string>(tiff.get(), kGeoTextTag)};
}

}  // namespace

void normbake_unproject(const std::string& definition, std::span<double> xs, std::span<double> ys) {
  const GdalScope scope;
  const OGRSpatialReference projected = parse(definition);
  OGRSpatialReference geographic;
  geographic.CopyGeogCSFrom(&projected);
  geographic.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  const std::unique_ptr<OGRCoordinateTransformation> inverse(
      OGRCreateCoordinateTransformation(&projected, &geographic));
  std::vector<int> succeeded(xs.size());
  if (inverse) inverse->Transform(static_cast<int>(xs.size()), xs.data(), ys.data(), nullptr, succeeded.data());
  const double radians = geographic.GetAngularUnits();
  for (size_t i = 0; i < xs.size(); ++i) {
    const double factor = succeeded[i] != 0 ? radians : std::numeric_limits<double>::quiet_NaN();
    xs[i] *= factor;
    ys[i] *= factor;
  }
}

void normbake_geo_keys(const std::string& definition, GeoKeys& keys) {
  static std::mutex mutex;
  static std::map<std::string, GeoKeys> known;
  const std::lock_guard lock(mutex);
  if (!known.contains(definition)) known[definition] = encode_keys(definition);
  keys = known[definition];
}

bool normbake_same_crs(const std::string& first, const std::string& second) {
  const GdalScope scope;
  OGRSpatialReference a = parse(first);
  OGRSpatialReference b = parse(second);
  for (OGRSpatialReference* crs : {&a, &b}) {
    if (crs->IsCompound() != 0) crs->StripVertical();
  }
  return a.IsSame(&b) != 0;
}

}  // namespace normbake
