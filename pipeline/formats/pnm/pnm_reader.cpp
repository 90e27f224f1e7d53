#include "pipeline/formats/pnm/pnm_decoder.h"
#include "pipeline/formats/reader.h"

namespace normbake {
namespace {

Fit probe(const FileHead& head) { return head.by_signature({"P1", "P2", "P3", "P4", "P5", "P6", "Pf", "PF"}); }

void open(const FileHead& head, ImageFile& image) {
  const bool holds_bits_or_floats = head.by_signature({"P1", "P4", "Pf", "PF"}) != Fit::none;
  read_header(holds_bits_or_floats ? oiio_opener("pnm") : open_pnm, image);
}

}  // namespace

Reader pnm_reader() { return {.probe = probe, .open = open}; }

}  // namespace normbake
