#include "pipeline/formats/tiff/geotiff_tags.h"

#include <array>
#include <vector>

#include "pipeline/platform/plugin.h"

namespace normbake {
namespace {

template <class T>
void set_array(const TiffHandle& handle, uint32_t tag, TIFFDataType type, const T& values) {
  if (values.empty()) return;
  // As libgeotiff declares them, which GDAL may have done already.
  const bool text = type == TIFF_ASCII;
  const TIFFFieldInfo field{tag,
                            TIFF_VARIABLE,
                            TIFF_VARIABLE,
                            type,
                            FIELD_CUSTOM,
                            1,
                            static_cast<unsigned char>(!text),
                            const_cast<char*>("GeoTIFF")};
  TIFFMergeFieldInfo(handle.get(), &field, 1);
  handle.check((text ? TIFFSetField(handle.get(), tag, values.data())
                     : TIFFSetField(handle.get(), tag, static_cast<int>(values.size()), values.data())) == 1);
}

}  // namespace

void set_geo_keys(const TiffHandle& handle, const GeoKeys& keys) {
  set_array(handle, kGeoKeysTag, TIFF_SHORT, keys.directory);
  set_array(handle, kGeoNumbersTag, TIFF_DOUBLE, keys.numbers);
  set_array(handle, kGeoTextTag, TIFF_ASCII, keys.text);
}

void set_geotiff_tags(const Georeference& place, TiffDirectory& directory) {
  const auto& t = place.transform;
  if (!place.rotated() && t[1] > 0 && t[5] < 0) {
    directory.set<double>(kPixelScaleTag, {t[1], -t[5], 0});
    directory.set<double>(kTiePointTag, {0, 0, 0, t[0], t[3], 0});
  } else {
    directory.set<double>(kTransformationTag, {t[1], t[2], 0, t[0], t[4], t[5], 0, t[3], 0, 0, 0, 0, 0, 0, 0, 1});
  }
  if (place.crs.definition.empty()) return;
  GeoKeys keys;
  NORMBAKE_PLUGIN("gdal", normbake_geo_keys)(place.crs.definition, keys);
  directory.set(kGeoKeysTag, keys.directory);
  directory.set(kGeoNumbersTag, keys.numbers);
  directory.set_text(kGeoTextTag, keys.text);
}

}  // namespace normbake
