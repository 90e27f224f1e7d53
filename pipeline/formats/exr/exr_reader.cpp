#include "pipeline/formats/reader.h"

namespace normbake {
namespace {

Fit probe(const FileHead& head) { return head.by_signature({"\x76\x2f\x31\x01"}); }

void open(const FileHead& /*head*/, ImageFile& image) { read_header(oiio_opener("openexr"), image); }

}  // namespace

Reader exr_reader() { return {.probe = probe, .open = open}; }

}  // namespace normbake
