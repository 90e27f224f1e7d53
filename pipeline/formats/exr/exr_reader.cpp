#include "pipeline/formats/exr/zip_exr_decoder.h"
#include "pipeline/formats/reader.h"

namespace normbake {
namespace {

Fit probe(const FileHead& head) { return head.by_signature({"\x76\x2f\x31\x01"}); }

void open(const FileHead& /*head*/, ImageFile& image) {
  if (!try_read_header(open_zip_exr, image)) read_header(oiio_opener("openexr"), image);
}

}  // namespace

Reader exr_reader() { return {.probe = probe, .open = open}; }

}  // namespace normbake
