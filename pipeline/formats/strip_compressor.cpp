#include "pipeline/formats/strip_compressor.h"

#include <fmt/core.h>

#include <bit>

namespace normbake {
namespace {

size_t strip_bytes(const OutputLayout& layout, int strip_rows) {
  const Size strip{layout.size.width, std::min(strip_rows, layout.size.height)};
  return strip.pixels() * layout.packing.pixel_bytes();
}

}  // namespace

StripCompressor::StripCompressor(const OutputLayout& layout, int strip_rows)
    : layout_(layout),
      strip_rows_(strip_rows),
      packer_(layout.packing, layout.size.width),
      samples_(strip_bytes(layout, strip_rows) + kPackSlack) {}

void StripCompressor::add_row(int level, int y, const PlaneRow& row, Chunks& out) {
  const size_t row_bytes = static_cast<size_t>(row.width()) * layout_.packing.pixel_bytes();
  try {
    packer_.pack(row, samples_.data() + filled_ * row_bytes);
  } catch (const DoesNotFit& misfit) {
    throw Error(
        fmt::format("{}; give 'stretch' at an integer depth, or write EXR or TIFF with 'depth: float'", misfit.what()));
  }
  ++filled_;

  const int next_row = y + 1;
  const bool ends_band = next_row % layout_.band_rows == 0 || next_row == mip_size(layout_.size, level).height;
  if (filled_ < strip_rows_ && !ends_band) return;
  const Strip strip{.level = level,
                    .y = next_row - filled_,
                    .size = {row.width(), filled_},
                    .row_bytes = row_bytes,
                    .samples = samples_.data()};
  compress(strip, out);
  filled_ = 0;
}

void StripCompressor::compress(const Strip& strip, Chunks& out) {
  out.bytes.append(strip.all());
  out.close(strip.level, 0, strip.y);
}

Size tile_size_of(const OutputLayout& layout) {
  constexpr int kMultiple = 16;  // which both formats want of each side
  constexpr int kHighest = 128;
  const auto covers_image = static_cast<int>(std::bit_ceil(static_cast<unsigned>(layout.size.height)));
  const int height = std::min({layout.band_rows, kHighest, covers_image});
  const int widest = height < kHighest ? 512 : 256;
  // An even split keeps 257 or 513 columns from needing a whole tile more.
  const int columns = divide_up(layout.size.width, widest);
  const int width = divide_up(layout.size.width, columns);
  return {divide_up(width, kMultiple) * kMultiple, std::max(height, kMultiple)};
}

}  // namespace normbake
