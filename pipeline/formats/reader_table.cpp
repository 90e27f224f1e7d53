#include <array>

#include "pipeline/formats/reader.h"

namespace normbake {

/// Declares and calls a function of a format's folder, so that a format needs no line here but its own.
#define ENTRY(type, name) \
  [] {                    \
    extern type name();   \
    return name();        \
  }()

std::span<const Reader> readers() {
  // Probes are asked in this order until one finds its signature, so those that open other files stand last.
  // clang-format off
  static const std::array all{
      ENTRY(Reader, png_reader),
      ENTRY(Reader, tiff_reader),
      ENTRY(Reader, exr_reader),
      ENTRY(Reader, jpeg_reader),
      ENTRY(Reader, webp_reader),
      ENTRY(Reader, psd_reader),
      ENTRY(Reader, hdr_reader),
      ENTRY(Reader, bmp_reader),
      ENTRY(Reader, pnm_reader),
      ENTRY(Reader, dds_reader),
      ENTRY(Reader, ktx2_reader),
      ENTRY(Reader, dted_reader),
      ENTRY(Reader, ascii_grid_reader),
      ENTRY(Reader, vrt_reader),
      ENTRY(Reader, srtm_reader),
      ENTRY(Reader, tga_reader),
      ENTRY(Reader, envi_reader),
      ENTRY(Reader, ehdr_reader),
      ENTRY(Reader, raw_reader),
  };
  // clang-format on
  return all;
}

}  // namespace normbake
