#include <algorithm>
#include <optional>

#include "core/table_entry.h"
#include "pipeline/formats/gis/gis_formats.h"
#include "pipeline/formats/reader.h"
#include "pipeline/formats/writer.h"

namespace normbake {

/// What a format's folder gives.
struct FormatEntry {
  std::optional<Reader> reader;
  std::optional<Writer> writer;
};

#define READS(name) .reader = NORMBAKE_ENTRY(Reader, name)
#define WRITES(name) .writer = NORMBAKE_ENTRY(Writer, name)

/// Messages list the writers in this order. Probes are asked in it until one finds its signature, so those that open
/// other files stand last, before those of `gis_readers`.
static std::vector<FormatEntry> format_table() {
  // clang-format off
  return {
      {READS(png_reader), WRITES(png_writer)},
      {READS(exr_reader), WRITES(exr_writer)},
      {READS(tiff_reader), WRITES(tiff_writer)},
      {READS(dds_reader), WRITES(dds_writer)},
      {READS(ktx2_reader), WRITES(ktx2_writer)},
      {READS(tga_reader), WRITES(tga_writer)},
      {READS(jpeg_reader), WRITES(jpeg_writer)},
      {READS(webp_reader), WRITES(webp_writer)},
      {READS(bmp_reader), WRITES(bmp_writer)},
      {WRITES(csv_writer)},
      {WRITES(json_writer)},
      {READS(psd_reader)},
      {READS(hdr_reader)},
      {READS(pnm_reader)},
      {READS(ascii_grid_reader)},
      {READS(vrt_reader)},
      {READS(srtm_reader)},
      {READS(xyz_reader)},
      {READS(raw_reader)},
  };
  // clang-format on
}

#undef READS
#undef WRITES

namespace {

template <class Half>
std::vector<Half> column_of(std::optional<Half> FormatEntry::*member) {
  std::vector<Half> column;
  for (const FormatEntry& format : format_table()) {
    if (const std::optional<Half>& half = format.*member) column.push_back(*half);
  }
  return column;
}

}  // namespace

const std::vector<Reader>& readers() {
  static const std::vector<Reader> all = [] {
    std::vector<Reader> both = column_of(&FormatEntry::reader);
    std::ranges::copy(gis_readers(), std::back_inserter(both));
    return both;
  }();
  return all;
}

const std::vector<Writer>& writers() {
  static const std::vector<Writer> all = column_of(&FormatEntry::writer);
  return all;
}

}  // namespace normbake
