#include "pipeline/formats/raw/raw_decoder.h"
#include "pipeline/formats/reader.h"

namespace normbake {
namespace {

Fit probe(const FileHead& head) { return head.is_said_raw() || raw_type_of(head.path) ? Fit::last_resort : Fit::none; }

void open(const FileHead& head, ImageFile& image) {
  const RawLayout layout = raw_layout_of(head.path, head.settings);
  read_header([layout](const Path& path) { return open_raw(path, layout); }, image);
}

}  // namespace

Reader raw_reader() { return {.probe = probe, .open = open, .starts_with_samples = true}; }

}  // namespace normbake
