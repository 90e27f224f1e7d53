#include "pipeline/formats/strip_compressor.h"

#include <bit>

namespace normbake {

StripCompressor::StripCompressor(const OutputLayout& layout, int strip_rows)
    : layout_(layout),
      strip_rows_(strip_rows),
      packer_(layout.packing, layout.size.width),
      samples_(static_cast<size_t>(std::min(strip_rows, layout.size.height)) * layout.size.width *
                   layout.packing.pixel_bytes() +
               kPackSlack) {}

void StripCompressor::add_row(int level, int y, const NormalRow& row, Chunks& out) {
  const size_t row_bytes = static_cast<size_t>(row.width) * layout_.packing.pixel_bytes();
  packer_.pack(row, samples_.data() + filled_++ * row_bytes);
  if (filled_ < strip_rows_ && (y + 1) % layout_.band_rows != 0 && y + 1 < mip_size(layout_.size, level).height) return;
  compress({level, y + 1 - filled_, {row.width, filled_}, row_bytes, samples_.data()}, out);
  filled_ = 0;
}

void StripCompressor::compress(const Strip& strip, Chunks& out) {
  out.bytes.append(strip.all());
  out.close(strip.level, 0, strip.y);
}

Size tile_size_of(const OutputLayout& layout) {
  // Both formats want multiples of 16. An even split keeps 257 or 513 columns from needing a whole tile more.
  const auto even_split = [](int length, int most) {
    return divide_up(divide_up(length, divide_up(length, most)), 16) * 16;
  };
  const int height =
      std::min({layout.band_rows, 128, static_cast<int>(std::bit_ceil(static_cast<unsigned>(layout.size.height)))});
  return {even_split(layout.size.width, height < 128 ? 512 : 256), std::max(height, 16)};
}

}  // namespace normbake
