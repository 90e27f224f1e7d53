#include "pipeline/formats/reader.h"
#include "pipeline/formats/webp/webp_decoder.h"

namespace normbake {
namespace {

Fit probe(const FileHead& head) { return head.by_signature({"RIFF"}); }

void open(const FileHead& /*head*/, ImageFile& image) { read_header(open_webp, image); }

}  // namespace

Reader webp_reader() { return {.probe = probe, .open = open}; }

}  // namespace normbake
