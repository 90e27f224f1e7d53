#include "pipeline/formats/tiff/tiff_writer.h"

#include <fmt/core.h>

#include "pipeline/formats/tiff/geotiff_tags.h"
#include "pipeline/formats/tiff/tiff_tiles.h"
#include "pipeline/formats/writer.h"

namespace normbake {
namespace {

constexpr uint64_t kLongestHeader = 16;

void describe_size(const OutputLayout& layout, int level, TiffDirectory& directory) {
  const Size size = mip_size(layout.size, level);
  const Size tile = tiff_tile_size(layout);
  directory.set_long(TIFFTAG_IMAGEWIDTH, size.width);
  directory.set_long(TIFFTAG_IMAGELENGTH, size.height);
  directory.set_short(TIFFTAG_TILEWIDTH, tile.width);
  directory.set_short(TIFFTAG_TILELENGTH, tile.height);
  directory.set_short(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
}

void describe_channels(const Packing& packing, TiffDirectory& directory) {
  const int count = packing.channel_count();
  const bool is_rgb = packing.channel_set().colors >= 3;
  const uint16_t format = is_float(packing.depth) ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT;
  directory.set_short(TIFFTAG_SAMPLESPERPIXEL, count);
  directory.set(TIFFTAG_BITSPERSAMPLE, std::vector<uint16_t>(count, 8 * depth_bytes(packing.depth)));
  directory.set(TIFFTAG_SAMPLEFORMAT, std::vector<uint16_t>(count, format));
  directory.set_short(TIFFTAG_PHOTOMETRIC, is_rgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  std::vector<uint16_t> extras(count - (is_rgb ? 3 : 1), EXTRASAMPLE_UNSPECIFIED);
  if (packing.has_alpha) extras.back() = EXTRASAMPLE_UNASSALPHA;
  directory.set(TIFFTAG_EXTRASAMPLES, extras);
}

void describe_pixels(const OutputLayout& layout, int level, TiffDirectory& directory) {
  describe_size(layout, level, directory);
  describe_channels(layout.packing, directory);
  if (level > 0) directory.set_long(TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
  // This tag makes OpenImageIO read the directories as mip levels rather than as separate images. It would take a
  // mask for one too.
  if (layout.levels > 1 && layout.voids != Voids::mask)
    directory.set_text(TIFFTAG_PIXAR_TEXTUREFORMAT, "Plain Texture");
  if (layout.voids == Voids::nan) directory.set_text(kGdalNodataTag, "nan");
  const bool is_deflated = layout.compression != Compression::none;
  directory.set_short(TIFFTAG_COMPRESSION, is_deflated ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE);
  const int predictor = is_float(layout.packing.depth) ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL;
  if (is_deflated) directory.set_short(TIFFTAG_PREDICTOR, predictor);
}

void describe_mask(const OutputLayout& layout, int level, TiffDirectory& directory) {
  describe_size(layout, level, directory);
  directory.set_long(TIFFTAG_SUBFILETYPE, FILETYPE_MASK + (level > 0 ? FILETYPE_REDUCEDIMAGE : 0));
  directory.set_short(TIFFTAG_SAMPLESPERPIXEL, 1);
  directory.set_short(TIFFTAG_BITSPERSAMPLE, 1);
  directory.set_short(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MASK);
  directory.set_short(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
}

/// GDAL's "ghost area", which stands between a COG's header and its first directory. Its length is even.
std::string note_on_layout(const OutputLayout& layout) {
  std::string lines =
      "LAYOUT=IFDS_BEFORE_DATA\n"
      "BLOCK_ORDER=ROW_MAJOR\n"
      "BLOCK_LEADER=SIZE_AS_UINT4\n"
      "BLOCK_TRAILER=LAST_4_BYTES_REPEATED\n"
      "KNOWN_INCOMPATIBLE_EDITION=NO\n ";  // the space is room for GDAL to make it YES
  if (layout.voids == Voids::mask) lines += "MASK_INTERLEAVED_WITH_IMAGERY=YES\n";
  std::string note = fmt::format("GDAL_STRUCTURAL_METADATA_SIZE={:06} bytes\n{}", lines.size(), lines);
  note.resize(note.size() + note.size() % 2);
  return note;
}

}  // namespace

TiffEncoder::TiffEncoder(OutputFile& file, const OutputLayout& layout, uint64_t most_classic_bytes)
    : file_(file),
      layout_(layout),
      most_classic_bytes_(most_classic_bytes),
      levels_(layout.levels),
      spool_(file, layout.levels, [this](const Chunks::Chunk& chunk, ByteSpan data) { write(chunk, data); }) {
  first_tags_.set_text(TIFFTAG_IMAGEDESCRIPTION, layout.description);
  if (layout.georeference) set_geotiff_tags(*layout.georeference, first_tags_);
  if (!is_cog(layout)) levels_[0].start = kLongestHeader;
}

std::unique_ptr<Compressor> TiffEncoder::make_compressor() const { return make_tiff_compressor(layout_); }

void TiffEncoder::append(const Chunks& chunks) {
  const Size tile = tiff_tile_size(layout_);
  const size_t frame = tile_frame_bytes(layout_);
  for (const Chunks::Chunk& chunk : chunks.list) {
    Level& level = levels_[chunk.level];
    const size_t columns = divide_up(mip_size(layout_.size, chunk.level).width, tile.width);
    const size_t index = chunk.y / tile.height * columns + chunk.x / tile.width;
    TileTable& table = index == level.pixels.sizes.size() ? level.pixels : level.mask;
    table.offsets.push_back(level.bytes + frame);
    table.sizes.push_back(static_cast<uint32_t>(chunk.end - chunk.begin - 2 * frame));
    level.bytes += chunk.end - chunk.begin;
  }
  spool_.append(chunks);
}

void TiffEncoder::write(const Chunks::Chunk& chunk, ByteSpan data) {
  Level& level = levels_[chunk.level];
  file_.write_at(level.start + level.written, data);
  level.written += data.size();
}

void TiffEncoder::finish() {
  if (is_cog(layout_)) {
    finish_cog();
  } else {
    finish_plain();
  }
}

void TiffEncoder::finish_plain() {
  for (size_t i = 1; i < levels_.size(); ++i) levels_[i].start = levels_[i - 1].start + levels_[i - 1].bytes;
  spool_.finish();
  const uint64_t offset = file_.size() + file_.size() % 2;
  TiffVariant variant = TiffVariant::classic;
  Bytes stored = stored_directories(directories(variant), variant, offset);
  if (offset + stored.size() > most_classic_bytes_) {
    variant = TiffVariant::big;
    stored = stored_directories(directories(variant), variant, offset);
  }
  file_.write_at(offset, stored.view());
  file_.write_at(0, tiff_header(variant, offset).view());
}

void TiffEncoder::finish_cog() {
  const Level& base = levels_[0];
  Bytes front = lay_out_cog(TiffVariant::classic);
  if (base.start + base.bytes > most_classic_bytes_) front = lay_out_cog(TiffVariant::big);
  file_.insert_front(base.start);
  file_.write_at(0, front.view());
  spool_.finish();
  const uint64_t filled = levels_.size() > 1 ? levels_[1].start + levels_[1].bytes : front.size();
  file_.write_at(filled, std::vector<std::byte>(base.start - filled));
}

Bytes TiffEncoder::lay_out_cog(TiffVariant variant) {
  const std::string note = note_on_layout(layout_);
  const uint64_t first_directory = tiff_header(variant, 0).size() + note.size();
  // The directories' size does not depend on the offsets in them.
  uint64_t next = first_directory + stored_directories(directories(variant), variant, first_directory).size();
  for (size_t i = levels_.size() - 1; i > 0; --i) {
    levels_[i].start = next;
    next += levels_[i].bytes;
  }
  // Padding lets the base level move without being copied. It is left out where it could add more than a 64th.
  const bool is_padded = levels_[0].bytes >= 64 * OutputFile::kStep;
  levels_[0].start = is_padded ? divide_up(next, OutputFile::kStep) * OutputFile::kStep : next;

  Bytes front = tiff_header(variant, first_directory);
  front.append(bytes_of(note));
  front.append(stored_directories(directories(variant), variant, first_directory).view());
  return front;
}

std::vector<TiffDirectory> TiffEncoder::directories(TiffVariant variant) const {
  const auto with_tiles = [variant](TiffDirectory directory, const TileTable& table, uint64_t start) {
    std::vector<uint64_t> offsets = table.offsets;
    for (uint64_t& offset : offsets) offset += start;
    if (variant == TiffVariant::big) {
      directory.set(TIFFTAG_TILEOFFSETS, offsets);
    } else {
      directory.set(TIFFTAG_TILEOFFSETS, std::vector<uint32_t>(offsets.begin(), offsets.end()));
    }
    directory.set(TIFFTAG_TILEBYTECOUNTS, table.sizes);
    return directory;
  };
  std::vector<TiffDirectory> all;
  for (int i = 0; i < layout_.levels; ++i) {
    all.push_back(with_tiles(i == 0 ? first_tags_ : TiffDirectory(), levels_[i].pixels, levels_[i].start));
    describe_pixels(layout_, i, all.back());
  }
  if (layout_.voids != Voids::mask) return all;
  // As GDAL orders them: the base level's mask is second, and the others' are last.
  for (int i = 0; i < layout_.levels; ++i) {
    TiffDirectory mask = with_tiles({}, levels_[i].mask, levels_[i].start);
    describe_mask(layout_, i, mask);
    all.insert(i == 0 ? all.begin() + 1 : all.end(), std::move(mask));
  }
  return all;
}

Writer tiff_writer() {
  return {.name = "TIFF",
          .extensions = {".tif", ".tiff"},
          .make_encoder = construct_encoder<TiffEncoder>,
          .depths = {Depth::u16, Depth::u8, Depth::f32},
          .channel_sets = {kGrey, kGreyAlpha, kRgb, kRgba, kFourValues},
          .mips = true,
          .georeferenced = true,
          .joins_stripes = true,
          .band_rows = tiff_band_rows};
}

}  // namespace normbake
