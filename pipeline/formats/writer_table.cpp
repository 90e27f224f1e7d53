#include "core/table_entry.h"
#include "pipeline/formats/writer.h"

namespace normbake {

const std::vector<Writer>& writers() {
  // clang-format off
  static const std::vector<Writer> table{
      NORMBAKE_ENTRY(Writer, png_writer),
      NORMBAKE_ENTRY(Writer, exr_writer),
      NORMBAKE_ENTRY(Writer, tiff_writer),
      NORMBAKE_ENTRY(Writer, dds_writer),
      NORMBAKE_ENTRY(Writer, ktx2_writer),
      NORMBAKE_ENTRY(Writer, tga_writer),
      NORMBAKE_ENTRY(Writer, jpeg_writer),
      NORMBAKE_ENTRY(Writer, webp_writer),
      NORMBAKE_ENTRY(Writer, bmp_writer),
      NORMBAKE_ENTRY(Writer, csv_writer),
      NORMBAKE_ENTRY(Writer, json_writer),
  };
  // clang-format on
  return table;
}

}  // namespace normbake
