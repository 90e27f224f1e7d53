#include "pipeline/formats/tiff/tiff_tiles.h"

#include <bit>
#include <limits>

#include "pipeline/formats/deflate/deflater.h"
#include "pipeline/formats/strip_compressor.h"
#include "pipeline/formats/tiff/mask_bits.h"
#include "pipeline/formats/tiff/tiff_predictor.h"

namespace normbake {
namespace {

/// The side of a COG's tiles, if bands are high enough. It is no larger than a small image needs.
int cog_tile_side(Size image) {
  constexpr int kSmallest = 16;                         // TIFF wants a multiple of it
  const int largest = image.width > 32768 ? 128 : 256;  // since memory grows with a row of tiles
  const auto covers_image = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max(image.width, image.height))));
  return std::clamp(covers_image, kSmallest, largest);
}

/// Appends the tile that `fill` appends, in its frame if it has one.
template <class Fill>
void append_tile(const OutputLayout& layout, Bytes& out, const Fill& fill) {
  const size_t frame = tile_frame_bytes(layout);
  out.extend(frame);
  const size_t start = out.size();
  fill();
  const auto size = static_cast<uint32_t>(out.size() - start);
  std::memcpy(out.data() + start - frame, &size, frame);
  std::byte* trailer = out.extend(frame);
  std::memcpy(trailer, trailer - frame, frame);
}

/// The mask of one row of tiles, at a bit a pixel. It is always deflated, which leaves next to nothing of it.
class MaskTiles {
 public:
  explicit MaskTiles(const OutputLayout& layout)
      : plane_(*layout.mask),
        tile_(tiff_tile_size(layout)),
        line_bytes_(tile_.width / 8),
        row_bytes_(divide_up(layout.size.width, tile_.width) * line_bytes_),
        rows_(row_bytes_ * tile_.height) {}

  void add_row(int level, int y, const PlaneRow& row) {
    if (y % tile_.height == 0) std::memset(rows_.data(), 0, rows_.size());
    // A mip's pixel has a value as soon as any pixel beneath it has one.
    const float least = level == 0 ? 0.5F : std::numeric_limits<float>::min();
    pack_mask_bits(row.values(plane_), row.width(), least, rows_.data() + y % tile_.height * row_bytes_);
  }

  /// Most masks are full or empty, and so equal to the one before.
  [[nodiscard]] ByteSpan deflated(int column) {
    bits_.resize(0);
    for (int y = 0; y < tile_.height; ++y)
      bits_.append(rows_.view().subspan(y * row_bytes_ + column * line_bytes_, line_bytes_));
    if (text_of(bits_.view()) != text_of(last_bits_.view())) {
      deflated_.resize(0);
      deflater_.stream(bits_.view(), 1, deflated_);
      std::swap(bits_, last_bits_);
    }
    return deflated_.view();
  }

 private:
  const Plane& plane_;
  Size tile_;
  size_t line_bytes_;
  size_t row_bytes_;
  Bytes rows_;
  Bytes bits_;
  Bytes last_bits_;
  Bytes deflated_;  ///< of `last_bits_`
  Deflater deflater_{Compression::fast, Deflater::Search::always};
};

/// Deals each row out to its tiles while it is in cache, and stores a row of tiles when it is complete.
class TileCompressor final : public StripCompressor {
 public:
  /// `masks` may be null. It gets each row before this does.
  TileCompressor(const OutputLayout& layout, MaskTiles* masks)
      : StripCompressor(layout, 1),
        tile_(tiff_tile_size(layout)),
        line_bytes_(static_cast<size_t>(tile_.width) * layout.packing.pixel_bytes()),
        tile_bytes_(line_bytes_ * tile_.height),
        is_deflated_(layout.compression != Compression::none),
        is_in_place_(!is_deflated_ && !is_cog(layout)),
        masks_(masks),
        deflater_(layout.compression,
                  is_float(layout.packing.depth) ? Deflater::Search::always : Deflater::Search::where_it_pays) {}

 private:
  void compress(const Strip& row, Chunks& out) override {
    const int columns = divide_up(row.size.width, tile_.width);
    const int line = row.y % tile_.height;
    Bytes& buffer = is_in_place_ ? out.bytes : tiles_;
    if (line == 0) buffer.extend(columns * tile_bytes_);
    std::byte* tiles = buffer.data() + buffer.size() - columns * tile_bytes_;

    // A tile is whole even at the image's border, so zeros fill it.
    const bool ends_level = row.y + 1 == mip_size(layout_.size, row.level).height;
    for (int column = 0; column < columns; ++column) {
      std::byte* place = tiles + column * tile_bytes_ + line * line_bytes_;
      store_line(row.all().subspan(column * line_bytes_), place);
      if (ends_level) std::memset(place + line_bytes_, 0, (tile_.height - line - 1) * line_bytes_);
    }
    if (line + 1 < tile_.height && !ends_level) return;
    const Rect area{0, row.y - line, row.size.width, line + 1};
    if (is_in_place_) {
      list_tiles(row.level, area, out);
    } else {
      append_tiles(row.level, area, out);
    }
  }

  /// `samples` run to the row's end.
  void store_line(ByteSpan samples, std::byte* place) {
    if (samples.size() < line_bytes_) {
      border_line_.assign(samples.begin(), samples.end());
      border_line_.resize(line_bytes_);
      samples = border_line_;
    }
    if (is_deflated_) {
      const Packing& packing = layout_.packing;
      tiff_predict(samples.first(line_bytes_), packing.channel_count(), depth_bytes(packing.depth), place);
    } else {
      std::memcpy(place, samples.data(), line_bytes_);
    }
  }

  /// For tiles that are at the end of `out` already.
  void list_tiles(int level, const Rect& area, Chunks& out) {
    size_t begin = out.bytes.size() - divide_up(area.width, tile_.width) * tile_bytes_;
    for (int x = 0; x < area.width; x += tile_.width, begin += tile_bytes_)
      out.list.push_back({.level = level, .x = x, .y = area.y, .begin = begin, .end = begin + tile_bytes_});
    for (int x = 0; x < area.width; x += tile_.width) append_mask(level, x, area.y, out);
  }

  void append_tiles(int level, const Rect& area, Chunks& out) {
    for (int x = 0; x < area.width; x += tile_.width) {
      const ByteSpan tile = tiles_.view().subspan(x / tile_.width * tile_bytes_, tile_bytes_);
      append_tile(layout_, out.bytes, [&] {
        if (!is_deflated_) return out.bytes.append(tile);
        deflate(tile, x, area, out.bytes);
      });
      out.close(level, x, area.y);
      append_mask(level, x, area.y, out);
    }
    tiles_.resize(0);
  }

  void deflate(ByteSpan tile, int x, const Rect& area, Bytes& out) {
    constexpr int kTilesAlike = 16;
    const int columns_alike = kTilesAlike * tile_.width;
    if (x % columns_alike == 0) {
      const size_t columns_ahead = std::min(area.width - x, columns_alike);
      deflater_.choose_window(tile, columns_ahead * area.height * layout_.packing.pixel_bytes());
    }
    deflater_.stream(tile, 1, out);
  }

  void append_mask(int level, int x, int y, Chunks& out) {
    if (masks_ == nullptr) return;
    append_tile(layout_, out.bytes, [&] { out.bytes.append(masks_->deflated(x / tile_.width)); });
    out.close(level, x, y);
  }

  Size tile_;
  size_t line_bytes_;
  size_t tile_bytes_;
  bool is_deflated_;
  bool is_in_place_;  ///< whether tiles are put together in the chunks, which saves copying them there
  MaskTiles* masks_;
  Deflater deflater_;
  Bytes tiles_;  ///< otherwise: one behind the other, and predicted if they are to be deflated
  std::vector<std::byte> border_line_;
};

class MaskedTileCompressor final : public Compressor {
 public:
  explicit MaskedTileCompressor(const OutputLayout& layout) : masks_(layout), tiles_(layout, &masks_) {}

  void add_row(int level, int y, const PlaneRow& row, Chunks& out) override {
    masks_.add_row(level, y, row);
    tiles_.add_row(level, y, row, out);
  }

 private:
  MaskTiles masks_;
  TileCompressor tiles_;
};

}  // namespace

bool is_cog(const OutputLayout& layout) {
  const bool has_mips = layout.levels > 1 || layout.size.pixels() == 1;
  return layout.georeference && has_mips;
}

int tiff_band_rows(const OutputLayout& layout) {
  return is_cog(layout) ? std::max(layout.band_rows, cog_tile_side(layout.size)) : layout.band_rows;
}

Size tiff_tile_size(const OutputLayout& layout) {
  if (!is_cog(layout)) return tile_size_of(layout);
  const int side = std::min(cog_tile_side(layout.size), layout.band_rows);
  return {side, side};
}

std::unique_ptr<Compressor> make_tiff_compressor(const OutputLayout& layout) {
  if (layout.voids == Voids::mask) return std::make_unique<MaskedTileCompressor>(layout);
  return std::make_unique<TileCompressor>(layout, nullptr);
}

}  // namespace normbake
