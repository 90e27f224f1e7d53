// Opens a file in one of the formats of gis/gis_formats.cpp.
#include <fmt/core.h>

#include "pipeline/formats/gdal/file_parts.h"
#include "pipeline/formats/gdal/gdal_archive.h"
#include "pipeline/formats/gdal/gdal_dataset.h"
#include "pipeline/formats/gdal/gdal_decoder.h"
#include "pipeline/formats/reader.h"
#include "pipeline/text/text.h"

namespace normbake {
namespace {

std::string between(const std::string& text, std::string_view before, std::string_view after) {
  const size_t start = text.find(before);
  if (start == std::string::npos) return "";
  const std::string rest = text.substr(start + before.size());
  return after.empty() ? rest : rest.substr(0, rest.find(after));
}

/// The name by which a driver opens one part of a file.
std::string part_address(const Path& path, const GdalDriver& driver, const std::string& part) {
  const std::string file = local_name(path);
  if ((file + part).find('"') != std::string::npos)
    throw Error(path, "GDAL cannot open a part of it while a name holds a quotation mark; rename it");
  return fmt::format(R"({}:"{}":{})", driver.part_prefix, file, part);
}

/// GDAL describes a netCDF variable as "[20x30] standard_name (type)", and a PDS4 array as "..., array name".
std::vector<FilePart> parts_of(const Path& path, const GdalDriver& driver, GDALDataset& dataset) {
  std::vector<FilePart> parts;
  const CSLConstList list = dataset.GetMetadata("SUBDATASETS");
  const auto item = [&](const char* key) -> std::string {
    return CSLFetchNameValueDef(list, fmt::format("SUBDATASET_{}_{}", parts.size() + 1, key).c_str(), "");
  };
  for (std::string address = item("NAME"); !address.empty(); address = item("NAME")) {
    const std::string name = address.substr(address.rfind(':') + 1);
    const std::string description = item("DESC");
    if (driver.part_prefix != nullptr) {
      parts.push_back({name, part_address(path, driver, name), between(description, "] ", " (")});
    } else {
      parts.push_back({.name = between(description, ", array ", ""), .gdal_name = address});
    }
  }
  std::erase_if(parts, [](const FilePart& part) { return part.name.empty(); });
  return parts;
}

FilePart find_part(const Path& path, const GdalDriver& driver, const std::optional<std::string>& channel) {
  GdalScope scope(driver);
  const GDALDatasetUniquePtr file = open_container(path, driver, scope);
  const std::vector<FilePart> parts = parts_of(path, driver, *file);
  FilePart whole{.gdal_name = local_name(path)};
  if (file->GetRasterCount() == 0) return choose_part(path, parts, channel);
  // GDAL has chosen: rightly if it only left out coordinates, but of PDS4's arrays just the first.
  if (driver.part_prefix == nullptr) return parts.size() > 1 ? choose_part(path, parts, channel) : whole;
  if (!names_a_part(channel)) return whole;
  if (!parts.empty()) return choose_part(path, parts, channel);
  const std::string name = channel.value_or("");
  const FilePart asked{.name = name, .gdal_name = part_address(path, driver, name)};
  return can_open(asked.gdal_name, driver) ? asked : whole;
}

/// Blocks that are too small to be worth caching are joined.
BlockPlan plan_blocks(const GdalDriver& driver, GDALDataset& dataset) {
  constexpr Size kWorthwhile{512, 128};
  const Size size{dataset.GetRasterXSize(), dataset.GetRasterYSize()};
  const Size stored = stored_block_of(*dataset.GetRasterBand(1));
  BlockPlan plan{
      .block = stored, .forward_only = driver.access == GdalDriver::Access::from_the_top, .is_of_stored_blocks = true};
  if (driver.access == GdalDriver::Access::whole) {
    plan.block = size;
  } else if (stored.width < size.width && stored.pixels() < kWorthwhile.pixels()) {
    plan.block = {divide_up(kWorthwhile.width, stored.width) * stored.width,
                  divide_up(kWorthwhile.height, stored.height) * stored.height};
  }
  return plan;
}

FilePart open_part(const GdalDriver& driver, const Path& main_file, const ReadSettings& settings, ImageFile& image) {
  const GdalScope scope;
  if (driver.vet != nullptr) driver.vet(main_file);
  if (host_has_more_drivers()) require_plain_side_files(main_file);
  FilePart part = find_part(main_file, driver, settings.channel);
  read_header(
      [&driver, main_file, name = part.gdal_name](const Path& /*path*/) {
        GdalScope opening(driver);
        GDALDatasetUniquePtr dataset = open_named(main_file, name, driver.name, safe_siblings(main_file), opening);
        const BlockPlan plan = plan_blocks(driver, *dataset);
        return decoder_of(main_file, std::move(dataset), plan);
      },
      image);
  return part;
}

}  // namespace

void normbake_open_gis(const char* driver, const Path& main_file, const ReadSettings& settings, ImageFile& image) {
  const FilePart part = driver == kPackedTiff ? open_packed_tiff(settings, image)
                                              : open_part(gdal_driver(driver), main_file, settings, image);
  if (!settings.channel || !is_called(part, *settings.channel)) return;
  // The name that has chosen the part must also choose the channel.
  const int bands = image.layout.channels - (image.metadata.mask_channel >= 0 ? 1 : 0);
  const std::string name = settings.channel->substr(0, settings.channel->rfind(':'));
  const bool has_colours = image.metadata.channel_names[0] == "R";
  if (has_colours) {
    image.metadata.part = interned(name);
  } else {
    name_channels_after(name, bands, image.metadata);
  }
}

}  // namespace normbake
