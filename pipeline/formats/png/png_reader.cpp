#include "pipeline/formats/png/png_decoder.h"
#include "pipeline/formats/reader.h"

namespace normbake {
namespace {

Fit probe(const FileHead& head) { return head.by_signature({"\x89PNG"}); }

void open(const FileHead& /*head*/, ImageFile& image) {
  if (!try_read_header(open_plain_png, image)) read_header(oiio_opener("png"), image);
}

}  // namespace

Reader png_reader() { return {.probe = probe, .open = open, .gdal_driver = "PNG", .is_picture = true}; }

}  // namespace normbake
