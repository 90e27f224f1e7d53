#include "pipeline/formats/reader.h"

namespace normbake {
namespace {

Fit probe(const FileHead& head) { return head.by_signature({"\xff\xd8\xff"}); }

void open(const FileHead& /*head*/, ImageFile& image) {
  read_header(oiio_opener("jpeg"), image);
  image.metadata.is_lossy = true;
}

}  // namespace

Reader jpeg_reader() { return {.probe = probe, .open = open, .gdal_driver = "JPEG", .is_picture = true}; }

}  // namespace normbake
