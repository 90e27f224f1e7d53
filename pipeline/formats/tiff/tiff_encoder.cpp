// Workers predict and compress the tiles; libtiff stores them as they are and writes the directories.
#include "pipeline/formats/deflate/deflater.h"
#include "pipeline/formats/mip_spool.h"
#include "pipeline/formats/predictors.h"
#include "pipeline/formats/strip_compressor.h"
#include "pipeline/formats/tiff/geotiff_tags.h"

namespace normbake {
namespace {

class TiffCompressor final : public StripCompressor {
 public:
  explicit TiffCompressor(const OutputLayout& layout)
      : StripCompressor(layout, tile_size_of(layout).height),
        deflater_(layout.compression,
                  is_float(layout.packing.depth) ? Deflater::Search::always : Deflater::Search::where_it_pays) {}

 private:
  void compress(const Strip& strip, Chunks& out) override {
    const Size tile = tile_size_of(layout_);
    const size_t pixel_bytes = layout_.packing.pixel_bytes();
    const size_t line_bytes = tile.width * pixel_bytes;
    const bool plain = layout_.compression == Compression::none;
    for (int x = 0; x < strip.size.width; x += tile.width) {
      predicted_.resize(0);
      Bytes& lines = plain ? out.bytes : predicted_;
      for (int y = 0; y < tile.height; ++y) {
        const ByteSpan line =
            padded(y < strip.size.height ? strip.row(y).subspan(x * pixel_bytes) : ByteSpan(), line_bytes);
        if (plain) {
          lines.append(line);
        } else {
          tiff_predict(line, layout_.packing.channels(), depth_bytes(layout_.packing.depth), lines.extend(line_bytes));
        }
      }
      constexpr int kTilesAlike = 16;
      if (x / tile.width % kTilesAlike == 0)
        deflater_.choose_window(predicted_.view(), strip.size.height * pixel_bytes *
                                                       std::min(strip.size.width - x, kTilesAlike * tile.width));
      if (!plain) deflater_.stream(predicted_.view(), 1, out.bytes);
      out.close(strip.level, x, strip.y);
    }
  }

  /// A tile is whole even at the image's border.
  ByteSpan padded(ByteSpan samples, size_t bytes) {
    if (samples.size() >= bytes) return samples.first(bytes);
    border_line_.assign(samples.begin(), samples.end());
    border_line_.resize(bytes);
    return border_line_;
  }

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
  return tiles * (tile.pixels() * layout.packing.pixel_bytes() + 256) > 4'200'000'000;
}

class TiffEncoder final : public Encoder {
 public:
  TiffEncoder(OutputFile& file, const OutputLayout& layout)
      : layout_(layout),
        handle_(file.file(), needs_big_tiff(layout) ? "w8" : "w"),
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
    set(TIFFTAG_SAMPLESPERPIXEL, packing.channels());
    set(TIFFTAG_BITSPERSAMPLE, 8 * depth_bytes(packing.depth));
    set(TIFFTAG_SAMPLEFORMAT, is_float(packing.depth) ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    if (const uint16_t straight = EXTRASAMPLE_UNASSALPHA; packing.alpha != Alpha::none)
      set(TIFFTAG_EXTRASAMPLES, 1, &straight);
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

std::unique_ptr<Encoder> make_tiff_encoder(OutputFile& file, const OutputLayout& layout) {
  return std::make_unique<TiffEncoder>(file, layout);
}

}  // namespace normbake
