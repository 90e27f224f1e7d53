#include "pipeline/formats/ascii_grid/ascii_grid_decoder.h"
#include "pipeline/formats/reader.h"

namespace normbake {
namespace {

Fit probe(const FileHead& head) { return is_ascii_grid(head.bytes) ? Fit::signature : head.by_name({".asc"}); }

void open(const FileHead& /*head*/, ImageFile& image) {
  read_header(open_ascii_grid, image);
  image.gdal_misses = MissedDamage::any;
}

}  // namespace

Reader ascii_grid_reader() { return {.probe = probe, .open = open, .gdal_driver = "AAIGrid"}; }

}  // namespace normbake
