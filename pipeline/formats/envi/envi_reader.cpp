// Samples that a `.hdr` beside them describes, in the words of ENVI or of ESRI.
#include "pipeline/formats/reader.h"
#include "pipeline/formats/side_files.h"
#include "pipeline/text/text.h"

namespace normbake {
namespace {

constexpr const char* kEnviDriver = "ENVI";
constexpr const char* kEsriDriver = "EHdr";

/// The driver for the header beside a file. Empty if there is none, or if the user describes the file instead.
std::string_view driver_for(const FileHead& head) {
  if (head.settings.raw_size || head.settings.raw_type) return {};
  const std::optional<Path> header = header_beside(head.path);
  if (!header) return {};
  const std::string text = lower_case(File::for_reading(*header).read_text(4096));
  if (text.starts_with("envi")) return kEnviDriver;
  if (text.find("ncols") != std::string::npos) return kEsriDriver;
  return {};  // a Radiance picture has the same extension
}

template <const char* const& Driver>
Reader reader_with() {
  return {.probe = [](const FileHead& head) { return driver_for(head) == Driver ? Fit::side_file : Fit::none; },
          .open = [](const FileHead& /*head*/, ImageFile& image) { read_header(gdal_opener(Driver), image); },
          .gdal_driver = Driver};
}

}  // namespace

Reader envi_reader() { return reader_with<kEnviDriver>(); }

Reader ehdr_reader() { return reader_with<kEsriDriver>(); }

}  // namespace normbake
