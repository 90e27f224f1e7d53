#include "pipeline/formats/reader.h"

namespace normbake {
namespace {

constexpr const char* kDriver = "DTED";

Fit probe(const FileHead& head) { return head.by_signature({"UHL1", "VOL1", "HDR1"}); }

void open(const FileHead& /*head*/, ImageFile& image) { read_header(gdal_opener(kDriver), image); }

}  // namespace

Reader dted_reader() { return {.probe = probe, .open = open, .gdal_driver = kDriver}; }

}  // namespace normbake
