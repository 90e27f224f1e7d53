#include "pipeline/formats/reader.h"
#include "pipeline/formats/srtm/srtm_decoder.h"

namespace normbake {
namespace {

Fit probe(const FileHead& head) { return head.by_name({".hgt", ".hgt.gz", ".zip"}); }

void open(const FileHead& head, ImageFile& image) {
  read_header(open_srtm, image);
  const bool is_archive = !head.name.ends_with(".hgt");
  if (is_archive) image.gdal_misses = MissedDamage::any;
}

}  // namespace

Reader srtm_reader() { return {.probe = probe, .open = open, .gdal_driver = "SRTMHGT", .starts_with_samples = true}; }

}  // namespace normbake
