#include "pipeline/formats/refused_formats.h"

#include <fmt/core.h>

#include <algorithm>

#include "pipeline/text/text.h"

namespace normbake {
namespace {

using namespace std::string_view_literals;

struct RefusedFormat {
  std::string_view name;
  std::string_view remedy;     ///< FILE stands for the file's name
  std::string_view signature;  ///< may be empty
  std::vector<std::string_view> endings = {};
  size_t offset = 0;  ///< of the signature
};

std::vector<RefusedFormat> refused_formats() {
  constexpr std::string_view kTranslate = "convert it: gdal_translate FILE heights.tif";
  constexpr std::string_view kWithMakersLibrary =
      "convert it with a GDAL that has its maker's library: gdal_translate FILE heights.tif";
  constexpr std::string_view kPicture = "convert it: magick FILE heights.png";
  constexpr std::string_view kUntar = "unpack it: tar -xf FILE";
  return {
      {"GRIB", kTranslate, "GRIB", {".grb", ".grb2", ".grib", ".grib2"}},
      {"a LAS or LAZ point cloud",
       "grid it: pdal translate FILE heights.tif --writers.gdal.resolution=1 "
       "--writers.gdal.output_type=idw",
       "LASF"},
      {"HDF4", "convert it: gdal_translate -sds FILE heights.tif", "\x0e\x03\x13\x01"},
      {"netCDF's CDF-5", "convert it: nccopy -k nc4 FILE heights.nc", "CDF\5"},
      {"Zarr",
       "convert its folder: gdal_translate FOLDER.zarr heights.tif",
       "",
       {".zarr", ".zarray", ".zgroup", ".zmetadata", "zarr.json"}},
      {"a file geodatabase", kTranslate, "", {".gdb"}},
      {"MrSID", kWithMakersLibrary, "msid", {".sid"}},
      {"ECW", kWithMakersLibrary, "", {".ecw"}},
      {"SDTS", "convert its catalogue with GDAL 3.10 or older: gdal_translate *CATD.DDF heights.tif", "", {".ddf"}},
      {"NITF", kTranslate, "NITF"},
      {"FITS", kTranslate, "SIMPLE  ="},
      {"VICAR", kTranslate, "LBLSIZE"},
      {"PCIDSK", kTranslate, "PCIDSK"},
      {"a GRASS text grid", kTranslate, "north:"},
      {"an ER Mapper header", kTranslate, "DatasetHeader"},
      {"HF2", kTranslate, "HF2\0"sv, {".hfz"}},
      {"a Leveller terrain", kTranslate, "trrn"},
      {"MBTiles", kTranslate, "", {".mbtiles"}},
      {"GIF", kPicture, "GIF8"},
      {"AVIF or HEIF", kPicture, "", {".avif", ".heic", ".heif"}},
      {"JPEG XL", "convert it: djxl FILE heights.png", "", {".jxl"}},
      {"a tar archive", kUntar, "ustar", {".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst"}, 257},
      {"a 7z archive", "unpack it: 7z x FILE", "7z\xbc\xaf"},
      {"a RAR archive", "unpack it: unrar x FILE", "Rar!"},
      {"a zip archive", "unpack it: unzip FILE", "PK\3\4"},
      {"gzipped", "unpack it: gunzip -k FILE", "\x1f\x8b\x08"},
      {"packed by bzip2", "unpack it: bunzip2 -k FILE", "BZh"},
      {"packed by xz", "unpack it: unxz -k FILE", "\xfd\x37zXZ"},
      {"packed by Zstandard", "unpack it: unzstd FILE", "\x28\xb5\x2f\xfd"},
  };
}

/// As a shell takes it.
std::string quoted(const std::string& name) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyz0123456789_-+./";
  if (lower_case(name).find_first_not_of(kPlain) == std::string::npos) return name;
  return "'" + replace_all(name, "'", R"('\'')") + "'";
}

}  // namespace

void refuse_known_format(const FileHead& head) {
  for (const RefusedFormat& format : refused_formats()) {
    const bool is_signed = !format.signature.empty() && head.has_at(format.offset, {format.signature});
    if (!is_signed && std::ranges::none_of(format.endings, [&](auto ending) { return head.name.ends_with(ending); }))
      continue;
    throw Error(head.path, fmt::format("is {}, which normbake does not read; {}", format.name,
                                       replace_all(std::string(format.remedy), "FILE", quoted(head.path))));
  }
}

}  // namespace normbake
