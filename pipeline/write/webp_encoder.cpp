// Lossless, through libwebp. OpenImageIO writes only lossy WebP, whose halved chroma bends normals by degrees,
// and it divides the colours by alpha.
#include <webp/encode.h>

#include "pipeline/write/strip_compressor.h"

namespace normbake {
namespace {

class WebpEncoder final : public Encoder {
 public:
  WebpEncoder(OutputFile& file, const OutputLayout& layout) : file_(file), layout_(layout) {}

  [[nodiscard]] std::unique_ptr<Compressor> make_compressor() const override {
    return std::make_unique<StripCompressor>(layout_, 16);
  }

  void append(const Chunks& chunks) override { pixels_.append(chunks.bytes.view()); }

  void finish() override {
    WebPConfig config;
    WebPPicture picture;
    WebPMemoryWriter memory;
    WebPMemoryWriterInit(&memory);
    const std::unique_ptr<WebPMemoryWriter, void (*)(WebPMemoryWriter*)> owned_memory(&memory, WebPMemoryWriterClear);
    check(WebPConfigInit(&config) * WebPPictureInit(&picture));
    const std::unique_ptr<WebPPicture, void (*)(WebPPicture*)> owned_picture(&picture, WebPPictureFree);
    check(WebPConfigLosslessPreset(&config, layout_.compression == Compression::small ? 6 : 0));
    config.exact = 1;  // keeps the colours under alpha 0
    picture.use_argb = 1;
    picture.width = layout_.size.width;
    picture.height = layout_.size.height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &memory;
    const int channels = layout_.packing.channels();
    const auto import_pixels = channels == 4 ? WebPPictureImportRGBA : WebPPictureImportRGB;
    check(import_pixels(&picture, reinterpret_cast<const uint8_t*>(pixels_.data()), picture.width * channels));
    check(WebPEncode(&config, &picture));
    file_.append(std::as_bytes(std::span(memory.mem, memory.size)));
  }

 private:
  void check(int succeeded) const {
    if (succeeded == 0) throw Error(file_.file().name(), "libwebp could not encode it; use PNG");
  }

  OutputFile& file_;
  const OutputLayout& layout_;
  Bytes pixels_;
};

}  // namespace

std::unique_ptr<Encoder> make_webp_encoder(OutputFile& file, const OutputLayout& layout) {
  return std::make_unique<WebpEncoder>(file, layout);
}

}  // namespace normbake
