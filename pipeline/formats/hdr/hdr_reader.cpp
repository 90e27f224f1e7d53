#include "pipeline/formats/reader.h"

namespace normbake {
namespace {

Fit probe(const FileHead& head) { return head.by_signature({"#?RADIANCE", "#?RGBE"}); }

void open(const FileHead& /*head*/, ImageFile& image) { read_header(oiio_opener("hdr"), image); }

}  // namespace

Reader hdr_reader() { return {.probe = probe, .open = open}; }

}  // namespace normbake
