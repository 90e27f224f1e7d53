#include "pipeline/formats/dds/dds_decoder.h"
#include "pipeline/formats/reader.h"

namespace normbake {
namespace {

Fit probe(const FileHead& head) { return head.by_signature({"DDS "}); }

void open(const FileHead& /*head*/, ImageFile& image) {
  if (!try_read_header(open_plain_dds, image)) read_header(oiio_opener("dds"), image);
}

}  // namespace

Reader dds_reader() { return {.probe = probe, .open = open}; }

}  // namespace normbake
