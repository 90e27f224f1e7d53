// Each strip becomes one IDAT chunk that holds its own piece of the file's single zlib stream.
#include <isa-l/crc.h>
#include <libdeflate.h>
#include <zlib.h>

#include <array>
#include <cmath>
#include <limits>

#include "pipeline/formats/deflate/deflater.h"
#include "pipeline/formats/png/png_filter.h"
#include "pipeline/formats/strip_compressor.h"
#include "pipeline/formats/writer.h"

namespace normbake {
namespace {

/// Appends a chunk whose data `fill` appends.
template <class Fill>
void append_chunk(std::string_view type, Bytes& out, const Fill& fill) {
  const size_t start = out.size();
  out.extend(4);
  out.append(bytes_of(type));
  fill();
  const size_t checked = out.size() - start - 4;
  const uint32_t length = __builtin_bswap32(static_cast<uint32_t>(checked - type.size()));
  std::memcpy(out.data() + start, &length, sizeof length);
  append_big_endian(crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(out.data()) + start + 4, checked), out);
}

/// A strip stays in the second-level cache.
int fast_strip_rows(const OutputLayout& layout) {
  const int64_t band_bytes = int64_t{layout.size.width} * layout.packing.pixel_bytes() * layout.band_rows;
  constexpr int64_t kMostStripBytes = 400 << 10;
  const auto strips_in_band = static_cast<int>(divide_up(band_bytes, kMostStripBytes));
  return divide_up(layout.band_rows, strips_in_band);
}

/// Filters and deflates the strips of one band after the other.
class StripCoder {
 public:
  StripCoder(const OutputLayout& layout, Compression compression)
      : layout_(layout), compression_(compression), deflater_(compression) {}

  void code(const Strip& strip, Chunks& out) {
    // The row above a band is another worker's, so a band's first row must do without it.
    const bool starts_band = strip.y % layout_.band_rows == 0;
    if (starts_band) filter_ = choose_filter(strip);
    filtered_.resize(0);
    for (int y = 0; y < strip.size.height; ++y) {
      const PngFilter filter = y == 0 && starts_band ? std::min(filter_, PngFilter::sub) : filter_;
      *filtered_.extend(1) = static_cast<std::byte>(filter);
      append_filtered(filter, strip.row(y), y == 0 ? above_.data() : strip.row(y - 1).data());
    }
    above_.resize(0);
    if (filter_ > PngFilter::sub) above_.append(strip.row(strip.size.height - 1));

    if (starts_band)
      deflater_.choose_window(filtered_.view(), strip.row_bytes * std::min(layout_.band_rows, layout_.size.height));
    append_chunk("IDAT", out.bytes, [&] {
      if (strip.y == 0) append_zlib_header(out.bytes);
      deflater_.piece(filtered_.view(), strip.y + strip.size.height == layout_.size.height, out.bytes);
    });
    Chunks::Chunk& chunk = out.close(0, 0, strip.y);
    chunk.raw_checksum = libdeflate_adler32(1, filtered_.data(), filtered_.size());
    chunk.raw_size = filtered_.size();
  }

 private:
  void append_filtered(PngFilter filter, ByteSpan row, const std::byte* above) {
    png_filter(filter, row, above, layout_.packing.pixel_bytes(), filtered_.extend(row.size()));
  }

  /// Compresses a sample of the strip under each filter. No cheaper measure sees both noise and repetition.
  PngFilter choose_filter(const Strip& strip) {
    using enum PngFilter;
    if (compression_ == Compression::none) return none;
    if (strip.size.height == 1) return sub;
    constexpr int kPieces = 8;
    const size_t pixel_bytes = layout_.packing.pixel_bytes();
    const size_t sample_bytes = compression_ == Compression::small ? strip.all().size() / 40 : 8 << 10;
    const size_t pixels = strip.all().size() / pixel_bytes - strip.size.width;
    const size_t piece_pixels = std::clamp<size_t>(sample_bytes / kPieces / pixel_bytes, 1, pixels);

    deflater_.widen_window();
    PngFilter best = none;
    size_t best_size = std::numeric_limits<size_t>::max();
    for (const PngFilter filter : {up, sub, paeth, average, none}) {
      filtered_.resize(0);
      for (size_t piece = 0; piece < kPieces; ++piece) {
        // An irrational stride keeps the pieces from lining up in one column.
        const double position = static_cast<double>(piece) * 0.618034 + 0.3;
        const auto first =
            static_cast<size_t>((position - std::floor(position)) * static_cast<double>(pixels - piece_pixels));
        const std::byte* above = strip.samples + first * pixel_bytes;
        append_filtered(filter, {above + strip.row_bytes, piece_pixels * pixel_bytes}, above);
      }
      if (const size_t size = deflater_.trial(filtered_.view()); size < best_size) {
        best = filter;
        best_size = size;
      }
    }
    return best;
  }

  const OutputLayout& layout_;
  Compression compression_;
  Deflater deflater_;
  PngFilter filter_ = PngFilter::none;
  Bytes above_;
  Bytes filtered_;
};

class PngCompressor final : public StripCompressor {
 public:
  explicit PngCompressor(const OutputLayout& layout)
      : StripCompressor(layout, fast_strip_rows(layout)), coder_(layout, layout.compression) {}

 private:
  void compress(const Strip& strip, Chunks& out) override { coder_.code(strip, out); }

  StripCoder coder_;
};

/// Codes a whole band as one strip, since fewer restarts matter more than the cache. Its filter is a guess from a
/// sample, so the band is also coded as under `fast`, and the smaller of the two is kept.
class SmallPngCompressor final : public StripCompressor {
 public:
  explicit SmallPngCompressor(const OutputLayout& layout)
      : StripCompressor(layout, layout.band_rows),
        small_(layout, Compression::small),
        fast_(layout, Compression::fast) {}

 private:
  void compress(const Strip& band, Chunks& out) override {
    as_small_.clear();
    small_.code(band, as_small_);
    as_fast_.clear();
    const int rows = fast_strip_rows(layout_);
    for (int y = 0; y < band.size.height; y += rows) fast_.code(band.part(y, rows), as_fast_);

    const Chunks& smaller = as_fast_.bytes.size() < as_small_.bytes.size() ? as_fast_ : as_small_;
    for (const Chunks::Chunk& chunk : smaller.list) {
      out.bytes.append(smaller.data(chunk));
      Chunks::Chunk& copy = out.close(0, 0, chunk.y);
      copy.raw_checksum = chunk.raw_checksum;
      copy.raw_size = chunk.raw_size;
    }
  }

  StripCoder small_;
  StripCoder fast_;
  Chunks as_small_;
  Chunks as_fast_;
};

uint8_t color_type(ChannelSet channels) {
  constexpr int kHasColor = 2;
  constexpr int kHasAlpha = 4;
  return (channels.colors == 3 ? kHasColor : 0) + (channels.alpha ? kHasAlpha : 0);
}

class PngEncoder final : public Encoder {
 public:
  PngEncoder(OutputFile& file, const OutputLayout& layout) : file_(file), layout_(layout) {
    Bytes head;
    head.append(bytes_of("\x89PNG\r\n\x1a\n"));
    append_chunk("IHDR", head, [&] {
      append_big_endian(layout.size.width, head);
      append_big_endian(layout.size.height, head);
      const auto bits = static_cast<uint8_t>(8 * depth_bytes(layout.packing.depth));
      // The zeros mean deflate, the usual filters and no interlacing.
      const std::array<uint8_t, 5> rest{bits, color_type(layout.packing.channel_set()), 0, 0, 0};
      head.append(std::as_bytes(std::span(rest)));
    });
    if (!layout.description.empty()) {
      append_chunk("tEXt", head, [&] { head.append(bytes_of("Description" + ('\0' + layout.description))); });
    }
    file.append(head.view());
  }

  [[nodiscard]] std::unique_ptr<Compressor> make_compressor() const override {
    if (layout_.compression == Compression::small) return std::make_unique<SmallPngCompressor>(layout_);
    return std::make_unique<PngCompressor>(layout_);
  }

  void append(const Chunks& chunks) override {
    for (const Chunks::Chunk& chunk : chunks.list) {
      adler_ = adler32_combine(adler_, chunk.raw_checksum, static_cast<z_off_t>(chunk.raw_size));
    }
    file_.append(chunks.bytes.view());
  }

  void finish() override {
    Bytes tail;
    append_chunk("IDAT", tail, [&] { append_big_endian(static_cast<uint32_t>(adler_), tail); });
    append_chunk("IEND", tail, [] {});
    file_.append(tail.view());
  }

 private:
  OutputFile& file_;
  const OutputLayout& layout_;
  uLong adler_ = 1;
};

}  // namespace

Writer png_writer() {
  return {.name = "PNG",
          .extensions = {".png"},
          .make_encoder = construct_encoder<PngEncoder>,
          .depths = {Depth::u16, Depth::u8},
          .channel_sets = {kGrey, kGreyAlpha, kRgb, kRgba},
          .max_side = 1'000'000,  // libpng refuses more
          .order = SampleOrder::interleaved_big_endian};
}

}  // namespace normbake
