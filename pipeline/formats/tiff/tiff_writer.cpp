// Workers predict and compress the tiles; libtiff stores them as they are and writes the directories.
#include "pipeline/formats/deflate/deflater.h"
#include "pipeline/formats/mip_spool.h"
#include "pipeline/formats/strip_compressor.h"
#include "pipeline/formats/tiff/geotiff_tags.h"
#include "pipeline/formats/tiff/tiff_predictor.h"
#include "pipeline/formats/writer.h"

namespace normbake {
namespace {

class TiffCompressor final : public StripCompressor {
 public:
  explicit TiffCompressor(const OutputLayout& layout)
      : StripCompressor(layout, tile_size_of(layout).height),
        tile_(tile_size_of(layout)),
        pixel_bytes_(layout.packing.pixel_bytes()),
        deflater_(layout.compression,
                  is_float(layout.packing.depth) ? Deflater::Search::always : Deflater::Search::where_it_pays) {}

 private:
  void compress(const Strip& strip, Chunks& out) override {
    for (int x = 0; x < strip.size.width; x += tile_.width) {
      if (layout_.compression == Compression::none) {
        for (int y = 0; y < tile_.height; ++y) out.bytes.append(tile_line(strip, x, y));
      } else {
        deflate_tile(strip, x, out.bytes);
      }
      out.close(strip.level, x, strip.y);
    }
  }

  void deflate_tile(const Strip& strip, int x, Bytes& out) {
    const Packing& packing = layout_.packing;
    predicted_.resize(0);
    for (int y = 0; y < tile_.height; ++y) {
      const ByteSpan line = tile_line(strip, x, y);
      tiff_predict(line, packing.channel_count(), depth_bytes(packing.depth), predicted_.extend(line.size()));
    }
    constexpr int kTilesAlike = 16;
    const int columns_alike = kTilesAlike * tile_.width;
    if (x % columns_alike == 0) {
      const size_t columns_ahead = std::min(strip.size.width - x, columns_alike);
      deflater_.choose_window(predicted_.view(), columns_ahead * strip.size.height * pixel_bytes_);
    }
    deflater_.stream(predicted_.view(), 1, out);
  }

  /// Row `y` of the tile that starts at column `x`. A tile is whole even at the image's border, so zeros fill it.
  ByteSpan tile_line(const Strip& strip, int x, int y) {
    const size_t bytes = tile_.width * pixel_bytes_;
    const ByteSpan samples = y < strip.size.height ? strip.row(y).subspan(x * pixel_bytes_) : ByteSpan();
    if (samples.size() >= bytes) return samples.first(bytes);
    border_line_.assign(samples.begin(), samples.end());
    border_line_.resize(bytes);
    return border_line_;
  }

  Size tile_;
  size_t pixel_bytes_;
  Deflater deflater_;
  Bytes predicted_;
  std::vector<std::byte> border_line_;
};

/// The size is not known until the end, so this allows for tiles that do not compress at all.
bool needs_big_tiff(const OutputLayout& layout) {
  const Size tile = tile_size_of(layout);
  int64_t tiles = 0;
  for (int level = 0; level < layout.levels; ++level) {
    const Size size = mip_size(layout.size, level);
    tiles += Size{divide_up(size.width, tile.width), divide_up(size.height, tile.height)}.pixels();
  }
  constexpr int64_t kTileOverhead = 256;  // deflate's frames, and the tile's entries in the directory
  constexpr int64_t kSafelyUnder4Gib = 4'200'000'000;
  return tiles * (tile.pixels() * layout.packing.pixel_bytes() + kTileOverhead) > kSafelyUnder4Gib;
}

class TiffEncoder final : public Encoder {
 public:
  TiffEncoder(OutputFile& file, const OutputLayout& layout)
      : layout_(layout),
        handle_(file, needs_big_tiff(layout) ? "w8" : "w"),
        spool_(file, layout.levels, [this](const auto& chunk, ByteSpan data) { write(chunk, data); }) {
    describe_level();
    if (!layout.description.empty()) set(TIFFTAG_IMAGEDESCRIPTION, layout.description.c_str());
    if (layout.georeference) set_geotiff_tags(handle_, *layout.georeference);
  }

  [[nodiscard]] std::unique_ptr<Compressor> make_compressor() const override {
    return std::make_unique<TiffCompressor>(layout_);
  }

  void append(const Chunks& chunks) override { spool_.append(chunks); }

  void finish() override {
    spool_.finish();
    handle_.check(TIFFFlush(handle_.get()) == 1);
  }

 private:
  template <class... Values>
  void set(uint32_t tag, Values... values) {
    handle_.check(TIFFSetField(handle_.get(), tag, values...) == 1);
  }

  void describe_level() {
    const Packing& packing = layout_.packing;
    const Size size = mip_size(layout_.size, level_);
    const Size tile = tile_size_of(layout_);
    if (level_ > 0) set(TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
    // This tag makes OpenImageIO read the directories as mip levels rather than as separate images.
    if (layout_.levels > 1) set(TIFFTAG_PIXAR_TEXTUREFORMAT, "Plain Texture");
    set(TIFFTAG_IMAGEWIDTH, size.width);
    set(TIFFTAG_IMAGELENGTH, size.height);
    set(TIFFTAG_TILEWIDTH, tile.width);
    set(TIFFTAG_TILELENGTH, tile.height);
    set(TIFFTAG_SAMPLESPERPIXEL, packing.channel_count());
    set(TIFFTAG_BITSPERSAMPLE, 8 * depth_bytes(packing.depth));
    set(TIFFTAG_SAMPLEFORMAT, is_float(packing.depth) ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    set(TIFFTAG_PHOTOMETRIC, packing.channel_set().colors == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    if (const uint16_t straight = EXTRASAMPLE_UNASSALPHA; packing.has_alpha) set(TIFFTAG_EXTRASAMPLES, 1, &straight);
    if (layout_.compression == Compression::none) return;
    set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    set(TIFFTAG_PREDICTOR, is_float(packing.depth) ? PREDICTOR_FLOATINGPOINT : PREDICTOR_HORIZONTAL);
  }

  void write(const Chunks::Chunk& chunk, ByteSpan data) {
    TIFF* tiff = handle_.get();
    if (chunk.level != level_) {
      handle_.check(TIFFWriteDirectory(tiff) == 1);
      level_ = chunk.level;
      describe_level();
    }
    const auto size = static_cast<tmsize_t>(data.size());
    handle_.check(TIFFWriteRawTile(tiff, TIFFComputeTile(tiff, chunk.x, chunk.y, 0, 0),
                                   const_cast<std::byte*>(data.data()), size) == size);
  }

  const OutputLayout& layout_;
  TiffHandle handle_;
  MipSpool spool_;
  int level_ = 0;
};

}  // namespace

Writer tiff_writer() {
  return {.name = "TIFF",
          .extensions = {".tif", ".tiff"},
          .make_encoder = construct_encoder<TiffEncoder>,
          .depths = {Depth::u16, Depth::u8, Depth::f32},
          .channel_sets = {kGrey, kGreyAlpha, kRgb, kRgba},
          .mips = true,
          .georeferenced = true};
}

}  // namespace normbake
