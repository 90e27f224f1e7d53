// PROJ, for an output on another grid than its inputs'.
#include <fmt/core.h>
#include <ogr_spatialref.h>

#include <cmath>
#include <map>
#include <memory>
#include <mutex>

#include "pipeline/formats/gdal/gdal_dataset.h"
#include "pipeline/geo/gdal_crs.h"

namespace normbake {
namespace {

/// Without its heights. Empty if it is not understood. Neither a file nor an address is opened for it.
OGRSpatialReference horizontal_crs(std::string_view definition) {
  OGRSpatialReference crs;
  crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  const CSLConstList limits = OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get();
  if (crs.SetFromUserInput(std::string(definition).c_str(), limits) != OGRERR_NONE) return OGRSpatialReference();
  if (crs.IsCompound() != 0) crs.StripVertical();
  return crs;
}

std::unique_ptr<OGRCoordinateTransformation> find_way(const Crs& from, const Crs& to) {
  const OGRSpatialReference source = horizontal_crs(from.definition);
  const OGRSpatialReference target = horizontal_crs(to.definition);
  if (source.IsSameGeogCS(&target) == 0 && proj_may_connect()) {
    throw Error(fmt::format("a change of datum may need grids, and this program has let PROJ download those; {}",
                            kProjNetworkRemedy));
  }
  std::unique_ptr<OGRCoordinateTransformation> way(OGRCreateCoordinateTransformation(&source, &target));
  if (!way) {
    throw Error(
        fmt::format("PROJ knows no way from '{}' to '{}'; give a 'crs' of the inputs' own planet", from.name, to.name));
  }
  return way;
}

}  // namespace

void normbake_crs_named(const std::string& name, Crs& crs) {
  const GdalScope scope;
  const bool is_code = name.find_first_not_of("0123456789") == std::string::npos;
  const OGRSpatialReference named = horizontal_crs(is_code ? "EPSG:" + name : name);
  if (named.IsGeographic() == 0 && named.IsProjected() == 0) {
    throw Error(
        fmt::format("'crs' cannot be '{}', which is no map's CRS that PROJ knows; give a code such as "
                    "EPSG:32632, a PROJ string or WKT",
                    name));
  }
  crs = read_crs({}, &named);
}

void normbake_project(const Crs& from, const Crs& to, std::span<double> xs, std::span<double> ys) {
  // Finding a way takes milliseconds. They are never freed, since PROJ may be gone by the time the process ends.
  using Ways = std::map<std::array<std::string_view, 2>, std::unique_ptr<OGRCoordinateTransformation>>;
  static Ways& ways = *new Ways;
  static std::mutex mutex;
  const GdalScope scope;
  const std::lock_guard lock(mutex);
  std::unique_ptr<OGRCoordinateTransformation>& way = ways[{from.definition, to.definition}];
  if (!way) way = find_way(from, to);
  std::vector<int> succeeded(xs.size());
  way->Transform(static_cast<int>(xs.size()), xs.data(), ys.data(), nullptr, succeeded.data());
  for (size_t i = 0; i < xs.size(); ++i) {
    if (succeeded[i] == 0 || !std::isfinite(xs[i] + ys[i])) xs[i] = ys[i] = kNodata;
  }
}

}  // namespace normbake
