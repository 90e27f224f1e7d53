#include "pipeline/formats/reader.h"

namespace normbake {
namespace {

Fit probe(const FileHead& head) { return head.by_name({".tga"}); }

void open(const FileHead& /*head*/, ImageFile& image) { read_header(oiio_opener("targa"), image); }

}  // namespace

Reader tga_reader() { return {.probe = probe, .open = open}; }

}  // namespace normbake
