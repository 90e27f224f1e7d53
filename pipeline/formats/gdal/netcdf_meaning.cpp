// What the CF conventions say of a netCDF variable, and GDAL leaves out.
#include <cmath>

#include "pipeline/formats/gdal/driver_quirks.h"
#include "pipeline/formats/gdal/file_parts.h"
#include "pipeline/formats/gdal/gdal_dataset.h"
#include "pipeline/formats/length_unit.h"
#include "pipeline/text/text.h"

namespace normbake {
namespace {

std::string attribute(GDALRasterBand& band, const char* name) {
  const char* text = band.GetMetadataItem(name);
  return text != nullptr ? text : "";
}

/// The variable that says where the columns or the rows lie.
struct Coordinates {
  explicit Coordinates(const GDALDimension& dimension) : name(lower_case(dimension.GetName())) {
    const std::shared_ptr<GDALMDArray> variable = dimension.GetIndexingVariable();
    if (!variable || variable->GetDimensionCount() != 1 || variable->GetTotalElementsCount() > kMaxSide) return;
    unit = lower_case(variable->GetUnit());
    values.resize(variable->GetTotalElementsCount());
    const GUInt64 start = 0;
    const size_t count = values.size();
    if (!variable->Read(&start, &count, nullptr, nullptr, GDALExtendedDataType::Create(GDT_Float64), values.data()))
      values.clear();
  }

  [[nodiscard]] bool is_longitude() const { return is_degrees('e', "lon", "longitude"); }
  [[nodiscard]] bool is_latitude() const { return is_degrees('n', "lat", "latitude"); }

  /// GDAL looks at three of the steps, and allows latitudes to be off by 0.1 degrees each.
  [[nodiscard]] bool is_even() const {
    if (values.size() < 3) return true;
    const auto from_first = [&](size_t index) {
      const double distance = values[index] - values[0];
      const bool has_wrapped = is_longitude() && distance * (values[1] - values[0]) < 0;
      return has_wrapped ? distance - std::copysign(360, distance) : distance;
    };
    const double step = from_first(values.size() - 1) / static_cast<double>(values.size() - 1);
    for (size_t i = 0; i < values.size(); ++i) {
      if (std::abs(from_first(i) - step * static_cast<double>(i)) > std::abs(step) / 2) return false;
    }
    return true;
  }

  std::string name;
  std::string unit;
  std::vector<double> values;

 private:
  /// CF spells the unit as degrees_east, degree_E, degreesE and so on.
  [[nodiscard]] bool is_degrees(char direction, std::string_view short_name, std::string_view long_name) const {
    const std::string word = replace_all(bare_word(unit), "degrees", "degree");
    if (word.empty() || word == "degree") return name == short_name || name == long_name;
    return word.starts_with(std::string("degree") + direction);
  }
};

void read_coordinates(const Path& path, const std::string& variable, Metadata& metadata) {
  const GdalScope scope;
  const GDALDatasetUniquePtr file = open_arrays(path, "netCDF");
  const std::shared_ptr<GDALGroup> root = file ? file->GetRootGroup() : nullptr;
  const std::shared_ptr<GDALMDArray> array = root ? root->ResolveMDArray(variable, "/") : nullptr;
  if (!array || array->GetDimensionCount() < 2) return;
  const Coordinates x(*array->GetDimensions().back());
  const Coordinates y(*array->GetDimensions()[array->GetDimensionCount() - 2]);
  if ((x.is_latitude() && y.is_longitude()) || (x.name == "y" && y.name == "x")) {
    throw Error(path, "it is stored column by column, which GDAL misplaces; reorder it: ncpdq -a " + x.name + "," +
                          y.name + " IN.nc OUT.nc");
  }
  if (!metadata.georeference) return;
  if (!x.is_even() || !y.is_even())
    throw Error(path, "its coordinates are not evenly spaced; bring it to a regular grid, as with gmt grdsample");
  Crs& crs = metadata.georeference->crs;
  if (crs.kind != Crs::Kind::unknown) return;
  metadata.is_placed_anew = true;
  if (x.is_longitude() && y.is_latitude()) {
    crs = Crs::wgs84();
  } else if (const std::optional<double> metres = parse_length_unit(x.unit); metres && !metadata.unit.empty()) {
    OGRSpatialReference plane;
    plane.SetLocalCS("unnamed");
    plane.SetLinearUnits(x.unit.c_str(), *metres);
    crs = read_crs(path, &plane);
  }
}

}  // namespace

void amend_netcdf(const Path& path, GDALDataset& dataset, Metadata& metadata) {
  GDALRasterBand& band = *dataset.GetRasterBand(1);
  const std::string positive = lower_case(attribute(band, "positive"));
  const bool is_depth = attribute(band, "standard_name").starts_with("sea_floor_depth");
  if (positive == "down" || (positive.empty() && is_depth)) metadata.positive = Positive::down;
  const std::string variable = attribute(band, "NETCDF_VARNAME");
  name_channels_after(variable, dataset.GetRasterCount(), metadata);
  read_coordinates(path, variable, metadata);
}

}  // namespace normbake
