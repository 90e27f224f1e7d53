#include "pipeline/formats/image_file.h"

#include <fmt/core.h>

#include <array>
#include <set>

#include "pipeline/formats/ascii_grid/ascii_grid_decoder.h"
#include "pipeline/formats/bmp/bmp_decoder.h"
#include "pipeline/formats/dds/dds_decoder.h"
#include "pipeline/formats/gdal/gdal_decoder.h"
#include "pipeline/formats/gpu/gpu_containers.h"
#include "pipeline/formats/gpu/gpu_texture_decoder.h"
#include "pipeline/formats/oiio/oiio_decoder.h"
#include "pipeline/formats/png/png_decoder.h"
#include "pipeline/formats/pnm/pnm_decoder.h"
#include "pipeline/formats/psd/psd_composite.h"
#include "pipeline/formats/raw/raw_decoder.h"
#include "pipeline/formats/side_files.h"
#include "pipeline/formats/srtm/srtm_decoder.h"
#include "pipeline/formats/tiff/tiff_checksums.h"
#include "pipeline/formats/tiff/tiff_decoder.h"
#include "pipeline/formats/webp/webp_decoder.h"
#include "pipeline/platform/plugin.h"
#include "pipeline/platform/stamp.h"
#include "pipeline/text/text.h"

namespace normbake {
namespace {

using namespace std::string_view_literals;

/// A format that normbake reads. No other reader of OpenImageIO or driver of GDAL is ever tried.
struct Reader {
  std::vector<std::string_view> signatures;
  std::vector<std::string_view> endings;                ///< of the name, where there is no signature
  std::unique_ptr<Decoder> (*open_plain)(const Path&);  ///< may decline
  const char* oiio_format;
  const char* gdal_driver;
};

const std::vector<Reader>& readers() {
  static const std::vector<Reader> all{
      {{"\x89PNG"}, {}, open_plain_png, "png", "PNG"},
      {{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, {}, open_plain_tiff, "tiff", "GTiff"},
      {{"\x76\x2f\x31\x01"}, {}, nullptr, "openexr", nullptr},
      {{"\xff\xd8\xff"}, {}, nullptr, "jpeg", "JPEG"},
      {{"RIFF"}, {}, open_webp, nullptr, nullptr},
      {{"8BPS"}, {}, require_psd_composite, "psd", nullptr},
      {{"#?RADIANCE", "#?RGBE"}, {}, nullptr, "hdr", nullptr},
      {{"BM"}, {}, open_plain_bmp, "bmp", nullptr},
      {{"P2", "P3", "P5", "P6"}, {}, open_pnm, nullptr, nullptr},
      {{"P1", "P4", "Pf", "PF"}, {}, nullptr, "pnm", nullptr},
      {{"DDS "}, {}, open_plain_dds, "dds", nullptr},
      {{kKtx2Identifier}, {}, open_ktx2, nullptr, nullptr},
      {{"UHL1", "VOL1", "HDR1"}, {}, nullptr, nullptr, "DTED"},
      {{}, {".asc"}, open_ascii_grid, nullptr, "AAIGrid"},
      {{"<VRTDataset"}, {".vrt"}, nullptr, nullptr, "VRT"},
      {{}, {".hgt", ".hgt.gz", ".zip"}, open_srtm, nullptr, "SRTMHGT"},
      {{}, {".tga"}, nullptr, "targa", nullptr},
  };
  return all;
}

bool is_driver(const Reader* reader, std::string_view driver) {
  return reader != nullptr && reader->gdal_driver != nullptr && reader->gdal_driver == driver;
}

/// Null if no format fits. Where the file may be headerless, samples could pass for a short signature.
const Reader* find_reader(const Path& path, bool may_be_raw) {
  const std::string head = File::for_reading(path).read_text(1024);
  if (head.empty()) throw Error(path, "the file is empty; copy or export it again");
  if (head.starts_with("version https://git-lfs"))
    throw Error(path, "is a Git LFS pointer, not the image; run 'git lfs pull'");
  const std::string name = lower_case(path.filename().string());
  const Reader* by_name = nullptr;
  for (const Reader& reader : readers()) {
    if (std::ranges::any_of(reader.endings, [&](auto ending) { return name.ends_with(ending); })) by_name = &reader;
  }
  const size_t shortest = may_be_raw || is_driver(by_name, "SRTMHGT") ? 4 : 0;
  for (const Reader& reader : readers()) {
    // GDAL takes a file for a VRT wherever in its head the tag stands.
    const auto fits = [&](std::string_view signature) {
      return signature.size() >= shortest &&
             (is_driver(&reader, "VRT") ? head.find(signature) != std::string::npos : head.starts_with(signature));
    };
    if (std::ranges::any_of(reader.signatures, fits)) return &reader;
    if (is_driver(&reader, "AAIGrid") && is_ascii_grid(head)) return &reader;
  }
  return by_name;
}

void collect_images(const Path& path, int depth, std::vector<Path>& images, std::set<Path>& seen) {
  if (depth > kMaxVrtDepth)
    throw Error(path, fmt::format("VRTs are nested more than {} deep; flatten them", kMaxVrtDepth));
  if (!seen.insert(path).second) return;
  images.push_back(path);
  const Reader* reader = find_reader(path, false);
  const bool gdal_reads_it =
      depth > 0 && (reader != nullptr ? reader->gdal_driver != nullptr : raw_header_of(path).has_value());
  if (depth > 0 && !gdal_reads_it) {
    throw Error(path, "a VRT's source must be TIFF, PNG, JPEG, SRTM, DTED, ASCII grid, ENVI or VRT; convert it");
  }
  if (!is_driver(reader, "VRT")) return;
  std::vector<Path> sources;
  NORMBAKE_PLUGIN("gdal", normbake_vrt_sources)(path, sources);
  for (const Path& source : sources) collect_images(source, depth + 1, images, seen);
}

/// Binds one of the plug-ins' ways to open a file.
auto opener(decltype(&normbake_open_oiio) open, const char* format) {
  return [=](const Path& path) {
    std::unique_ptr<Decoder> decoder;
    open(path, format, decoder);
    return decoder;
  };
}

/// Replaces GDAL's decoding of a TIFF by ours, which verifies checksums and is quicker. False if ours sees other
/// pixels.
bool take_pixels_from_libtiff(ImageFile& image) {
  const auto open = [absent = image.metadata.nodata.value_or(0), masked = image.metadata.mask_channel >= 0](
                        const Path& path) { return open_tiff_as_gdal(path, absent, masked); };
  const auto decoder = open(image.path);
  if (!decoder) return false;
  const PixelLayout& own = decoder->layout();
  if (own.size != image.layout.size || own.type != image.layout.type || own.channels != image.layout.channels)
    return false;
  image.opener = open;
  image.layout = own;
  return true;
}

/// For a TIFF that a plug-in has opened.
void secure_tiff_pixels(ImageFile& image, const TiffTraits& tiff, bool by_gdal) {
  if (by_gdal && (tiff.deflated || tiff.predicted_floats) && take_pixels_from_libtiff(image)) return;
  if (tiff.deflated)
    image.opener = [open = image.opener](const Path& path) { return with_tiff_checksums(open(path), path); };
}

Size cache_block(const PixelLayout& layout) {
  constexpr size_t kWorthwhileBytes = 256 << 10;
  if (layout.block.width != layout.size.width) return layout.block;
  const size_t strips = std::max<size_t>(1, kWorthwhileBytes / (layout.block.pixels() * layout.pixel_bytes()));
  return {layout.size.width, static_cast<int>(strips) * layout.block.height};
}

void check_channels(const ImageFile& image) {
  if (image.layout.channels >= 1 && image.layout.channels <= kMaxChannels) return;
  throw Error(image.path, fmt::format("it has {} channels, and the limit is {}; export the height alone",
                                      image.layout.channels, kMaxChannels));
}

void list_files(const Reader* reader, const Decoder& decoder, ImageFile& image) {
  for (const Path& file : decoder.files()) image.add_side_file(file);
  const bool is_archive = is_driver(reader, "SRTMHGT") && lower_case(Path(image.path).extension().string()) != ".hgt";
  if (is_archive || is_driver(reader, "AAIGrid")) image.gdal_misses = MissedDamage::any;
}

/// `reader` is null if GDAL has opened the image already. Else GDAL may know more of a picture, such as its nodata.
void read_side_files(const Reader* reader, ImageFile& image) {
  const bool is_picture = reader != nullptr && reader->oiio_format != nullptr;
  NORMBAKE_PLUGIN("gdal", normbake_read_side_files)(is_picture ? reader->gdal_driver : nullptr, image);
}

ImageFile open_vrt(const Path& path, const ReadSettings& settings) {
  (void)images_behind(path);  // vets every source before GDAL opens one
  ImageFile image{path};
  NORMBAKE_PLUGIN("gdal", normbake_open_vrt)(settings, image);
  check_channels(image);
  image.block = cache_block(image.layout);
  if (!SideFiles::of(path).all().empty()) read_side_files(nullptr, image);
  return image;
}

}  // namespace

Rect ImageFile::blocks_in(const Rect& area) const {
  const int column = area.x / block.width;
  const int row = area.y / block.height;
  return {column, row, divide_up(area.right(), block.width) - column, divide_up(area.bottom(), block.height) - row};
}

Rect ImageFile::block_area(int column, int row) const {
  return Rect{column * block.width, row * block.height, block.width, block.height}.clipped(Rect::of(layout.size));
}

ImageFile ImageFile::at(const Path& path) { return {.path = path, .stamps = Stamp::of(path).digest}; }

void ImageFile::add_side_file(const Path& file) {
  const auto plain = [](const Path& any) { return std::filesystem::absolute(any).lexically_normal(); };
  if (plain(file) == plain(path) || std::ranges::count(side_files, plain(file), plain) > 0) return;
  side_files.push_back(file);
  stamps += Stamp::of(file).digest;
}

bool ImageFile::has_changed() const {
  uint64_t now = Stamp::of(path).digest;
  for (const std::string& file : side_files) now += Stamp::of(file).digest;
  return now != stamps;
}

void ImageFile::visit_images(const Rect& area, const std::function<void(const ImageFile&)>& visit) const {
  visit(*this);
  for (const ImagePart& part : parts) {
    if (!part.area.clipped(area).empty()) part.image->visit_images(Rect::of(part.image->layout.size), visit);
  }
}

ImageFile open_image(const Path& path, const ReadSettings& settings) {
  ImageFile image = ImageFile::at(path);
  const bool is_said_raw = settings.raw_size || settings.raw_type;
  const bool may_be_raw = is_said_raw || raw_type_of(path);
  const Reader* reader = find_reader(path, may_be_raw);
  const std::optional<RawHeader> header = reader == nullptr && !is_said_raw ? raw_header_of(path) : std::nullopt;
  if (reader == nullptr && !may_be_raw && !header) {
    throw Error(path,
                "is not in a format that normbake reads; convert it to PNG, TIFF or EXR, or, if it has no header, "
                "give 'raw_size' and 'raw_type'");
  }
  if (is_driver(reader, "VRT")) return open_vrt(path, settings);
  const bool has_side_files = !SideFiles::of(path).all().empty();
  const TiffTraits tiff = is_driver(reader, "GTiff") ? examine_tiff(path) : TiffTraits{};
  // GDAL yields a palette's indices. In a GeoTIFF those are the heights; in a picture the colours are.
  const bool geographic =
      is_driver(reader, "GTiff") && (tiff.placed || ((tiff.annotated || has_side_files) && !tiff.palette));

  std::unique_ptr<Decoder> decoder;
  if (header) {
    image.opener = opener(NORMBAKE_PLUGIN("gdal", normbake_open_gdal), header->gdal_driver);
  } else if (reader == nullptr) {
    image.opener = [settings](const Path& file) { return open_raw(file, settings); };
  } else if (!geographic && reader->open_plain != nullptr && (decoder = reader->open_plain(path))) {
    image.opener = reader->open_plain;
  } else if (!geographic && reader->oiio_format != nullptr) {
    image.opener = opener(NORMBAKE_PLUGIN("oiio", normbake_open_oiio), reader->oiio_format);
  } else {
    image.opener = opener(NORMBAKE_PLUGIN("gdal", normbake_open_gdal), reader->gdal_driver);
  }
  const bool by_plugin = !decoder;
  if (!decoder) decoder = image.open();
  image.layout = decoder->layout();
  check_channels(image);
  image.metadata = decoder->metadata();
  if (by_plugin) secure_tiff_pixels(image, tiff, geographic);
  if (tiff.orientation != 1) image.metadata.orientation = tiff.orientation;
  image.block = cache_block(image.layout);
  list_files(reader, *decoder, image);
  if (tiff.deflated) image.gdal_misses = MissedDamage::tiff_checksums;
  if (has_side_files) read_side_files(geographic ? nullptr : reader, image);
  return image;
}

bool is_vrt(const Path& path) { return is_driver(find_reader(path, false), "VRT"); }

std::vector<Path> images_behind(const Path& path) {
  std::vector<Path> images;
  std::set<Path> seen;
  collect_images(path, 0, images, seen);
  return images;
}

}  // namespace normbake
