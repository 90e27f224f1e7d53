#include "pipeline/formats/reader.h"
#include "pipeline/formats/side_files.h"
#include "pipeline/formats/tiff/tiff_checksums.h"
#include "pipeline/formats/tiff/tiff_decoder.h"

namespace normbake {
namespace {

using namespace std::string_view_literals;

constexpr const char* kDriver = "GTiff";

Fit probe(const FileHead& head) { return head.by_signature({"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}); }

/// GDAL yields a palette's indices. In a GeoTIFF those are the heights; in a picture the colours are.
bool is_for_gdal(const TiffTraits& tiff, const Path& path) {
  if (tiff.placed) return true;
  if (tiff.palette) return false;
  return tiff.annotated || !SideFiles::of(path).all().empty();
}

/// Replaces GDAL's decoding of a TIFF by ours, which verifies checksums and is quicker. False if ours sees other
/// pixels.
bool take_pixels_from_libtiff(ImageFile& image) {
  const double absent = image.metadata.nodata.value_or(0);
  const bool masked = image.metadata.mask_channel >= 0;
  const auto open = [absent, masked](const Path& path) { return open_tiff_as_gdal(path, absent, masked); };
  const auto decoder = open(image.path);
  if (!decoder) return false;
  const PixelLayout& own = decoder->layout();
  if (own.size != image.layout.size || own.type != image.layout.type || own.channels != image.layout.channels)
    return false;
  image.opener = open;
  image.layout = own;
  return true;
}

/// GDAL and OpenImageIO do not verify deflated blocks.
void add_checksums(ImageFile& image) {
  image.opener = [unchecked = image.opener](const Path& path) { return with_tiff_checksums(unchecked(path), path); };
}

void open_with_gdal(const TiffTraits& tiff, ImageFile& image) {
  read_header(gdal_opener(kDriver), image);
  const bool ours_is_better = tiff.deflated || tiff.predicted_floats;
  if (ours_is_better && take_pixels_from_libtiff(image)) return;
  if (tiff.deflated) add_checksums(image);
}

void open_as_picture(const TiffTraits& tiff, ImageFile& image) {
  if (try_read_header(open_plain_tiff, image)) return;
  read_header(oiio_opener("tiff"), image);
  if (tiff.deflated) add_checksums(image);
}

void open(const FileHead& head, ImageFile& image) {
  const TiffTraits tiff = examine_tiff(head.path);
  if (is_for_gdal(tiff, head.path)) {
    open_with_gdal(tiff, image);
  } else {
    open_as_picture(tiff, image);
  }
  if (tiff.orientation != 1) image.metadata.orientation = tiff.orientation;
  if (tiff.deflated) image.gdal_misses = MissedDamage::tiff_checksums;
}

}  // namespace

Reader tiff_reader() { return {.probe = probe, .open = open, .gdal_driver = kDriver, .is_picture = true}; }

}  // namespace normbake
