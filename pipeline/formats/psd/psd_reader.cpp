#include "pipeline/formats/psd/psd_composite.h"
#include "pipeline/formats/reader.h"

namespace normbake {
namespace {

Fit probe(const FileHead& head) { return head.by_signature({"8BPS"}); }

void open(const FileHead& head, ImageFile& image) {
  require_psd_composite(head.path);
  read_header(oiio_opener("psd"), image);
}

}  // namespace

Reader psd_reader() { return {.probe = probe, .open = open}; }

}  // namespace normbake
