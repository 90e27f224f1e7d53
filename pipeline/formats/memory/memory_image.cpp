#include "pipeline/formats/memory/memory_image.h"

#include <cstring>

#include "pipeline/formats/reader.h"
#include "pipeline/formats/strip_compressor.h"

namespace normbake {
namespace {

class MemoryDecoder final : public Decoder {
 public:
  MemoryDecoder(const PixelLayout& layout, ByteSpan samples) : samples_(samples) {
    layout_ = layout;
    layout_.block = {layout.size.width, 1};
  }

  [[nodiscard]] Metadata metadata() const override {
    return {.format = "memory", .channel_names = usual_channel_names(layout_.channels)};
  }

  void read(const Rect& area, std::byte* out) override {
    const size_t row_bytes = layout_.size.width * layout_.pixel_bytes();
    std::memcpy(out, samples_.data() + area.y * row_bytes, area.height * row_bytes);
  }

 private:
  ByteSpan samples_;
};

/// Each row has its own place, so workers put it there themselves and leave no chunks.
class MemoryCompressor final : public StripCompressor {
 public:
  MemoryCompressor(const OutputLayout& layout, std::span<std::byte> samples)
      : StripCompressor(layout, 1), samples_(samples) {}

 private:
  void compress(const Strip& strip, Chunks& /*out*/) override {
    if (strip.level == 0) std::memcpy(samples_.data() + strip.y * strip.row_bytes, strip.samples, strip.row_bytes);
  }

  std::span<std::byte> samples_;
};

class MemoryEncoder final : public Encoder {
 public:
  MemoryEncoder(const OutputLayout& layout, std::span<std::byte> samples) : layout_(layout), samples_(samples) {}

  [[nodiscard]] std::unique_ptr<Compressor> make_compressor() const override {
    return std::make_unique<MemoryCompressor>(layout_, samples_);
  }
  void append(const Chunks& /*none*/) override {}
  void finish() override {}

 private:
  const OutputLayout& layout_;
  std::span<std::byte> samples_;
};

}  // namespace

ImageFile image_in_memory(const std::string& name, const PixelLayout& layout, ByteSpan samples) {
  ImageFile image{.path = name};
  read_header([=](const Path&) { return std::make_unique<MemoryDecoder>(layout, samples); }, image);
  image.block = cache_block(image.layout);
  return image;
}

std::unique_ptr<Encoder> encoder_into_memory(const OutputLayout& layout, std::span<std::byte> samples) {
  return std::make_unique<MemoryEncoder>(layout, samples);
}

}  // namespace normbake
