#include "pipeline/formats/gpu/gpu_containers.h"
#include "pipeline/formats/ktx2/ktx2_decoder.h"
#include "pipeline/formats/reader.h"

namespace normbake {
namespace {

Fit probe(const FileHead& head) { return head.by_signature({kKtx2Identifier}); }

void open(const FileHead& /*head*/, ImageFile& image) { read_header(open_ktx2, image); }

}  // namespace

Reader ktx2_reader() { return {.probe = probe, .open = open}; }

}  // namespace normbake
