#include "pipeline/formats/bmp/bmp_decoder.h"
#include "pipeline/formats/reader.h"

namespace normbake {
namespace {

Fit probe(const FileHead& head) { return head.by_signature({"BM"}); }

void open(const FileHead& /*head*/, ImageFile& image) {
  if (!try_read_header(open_plain_bmp, image)) read_header(oiio_opener("bmp"), image);
}

}  // namespace

Reader bmp_reader() { return {.probe = probe, .open = open}; }

}  // namespace normbake
