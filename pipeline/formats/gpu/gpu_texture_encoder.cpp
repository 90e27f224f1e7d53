#include "pipeline/formats/gpu/gpu_texture_encoder.h"

#include "core/blocks/bc5.h"
#include "pipeline/formats/strip_compressor.h"

namespace normbake {
namespace {

/// Gets its rows as unquantised planes of green and red.
class Bc5Compressor final : public StripCompressor {
 public:
  explicit Bc5Compressor(const OutputLayout& layout) : StripCompressor(layout, 4), planes_(layout.size.width + 3, 8) {}

 private:
  void compress(const Strip& strip, Chunks& out) override {
    // Blocks that hang over the border repeat the last row and column.
    const int width = strip.size.width;
    std::array<BlockRows, 2> green_red{};
    for (int i = 0; i < 8; ++i) {
      const std::byte* samples = strip.row(std::min(i % 4, strip.size.height - 1)).data();
      std::memcpy(planes_[i], samples + i / 4 * strip.row_bytes / 2, strip.row_bytes / 2);
      std::fill_n(planes_[i] + width, 3, planes_[i][width - 1]);
      green_red[i / 4][i % 4] = planes_[i];
    }
    const int blocks = divide_up(width, 4);
    encode_bc5(green_red[1], green_red[0], blocks, out.bytes.extend(static_cast<size_t>(blocks) * kBc5BlockBytes));
    out.close(strip.level, 0, strip.y);
  }

  Rows<float> planes_;
};

}  // namespace

uint64_t GpuTextureEncoder::level_bytes(const OutputLayout& layout, int level) {
  const Size size = mip_size(layout.size, level);
  if (!is_bc5(layout)) return size.pixels() * layout.packing.pixel_bytes();
  return Size{divide_up(size.width, 4), divide_up(size.height, 4)}.pixels() * kBc5BlockBytes;
}

std::unique_ptr<Compressor> GpuTextureEncoder::make_compressor() const {
  if (is_bc5(layout_)) return std::make_unique<Bc5Compressor>(layout_);
  return std::make_unique<StripCompressor>(layout_, 4);
}

void GpuTextureEncoder::append(const Chunks& chunks) {
  for (auto first = chunks.list.begin(); first != chunks.list.end();) {
    const auto last =
        std::find_if(first, chunks.list.end(), [&](const auto& chunk) { return chunk.level != first->level; });
    const ByteSpan run = chunks.bytes.view().subspan(first->begin, (last - 1)->end - first->begin);
    file_.write(next_offsets_[first->level], run);
    next_offsets_[first->level] += run.size();
    first = last;
  }
}

}  // namespace normbake
