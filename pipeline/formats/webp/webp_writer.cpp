// Lossless, through libwebp. OpenImageIO writes only lossy WebP, whose halved chroma bends normals by degrees,
// and it divides the colours by alpha.
#include <webp/encode.h>
#include <webp/mux.h>

#include "pipeline/formats/strip_compressor.h"
#include "pipeline/formats/writer.h"

namespace normbake {
namespace {

/// Each row has its own place in the picture, so workers put it there themselves and leave no chunks.
class PictureFiller final : public StripCompressor {
 public:
  PictureFiller(const OutputLayout& layout, const WebPPicture& picture)
      : StripCompressor(layout, 1), picture_(picture) {}

 private:
  void compress(const Strip& strip, Chunks& /*out*/) override {
    const int channels = layout_.packing.channel_count();
    const auto* pixel = reinterpret_cast<const uint8_t*>(strip.samples);
    uint32_t* row = picture_.argb + static_cast<size_t>(strip.y) * picture_.argb_stride;
    for (int x = 0; x < strip.size.width; ++x, pixel += channels) {
      const uint32_t alpha = channels == 4 ? pixel[3] : 255;
      row[x] = alpha << 24U | uint32_t{pixel[0]} << 16U | uint32_t{pixel[1]} << 8U | pixel[2];
    }
  }

  const WebPPicture& picture_;
};

class WebpEncoder final : public Encoder {
 public:
  WebpEncoder(OutputFile& file, const OutputLayout& layout) : file_(file), layout_(layout) {
    check(WebPPictureInit(&picture_));
    picture_.use_argb = 1;
    picture_.width = layout.size.width;
    picture_.height = layout.size.height;
    check(WebPPictureAlloc(&picture_));
  }

  [[nodiscard]] std::unique_ptr<Compressor> make_compressor() const override {
    return std::make_unique<PictureFiller>(layout_, picture_);
  }

  void append(const Chunks& /*none*/) override {}

  void finish() override {
    WebPConfig config;
    WebPMemoryWriter memory;
    WebPMemoryWriterInit(&memory);
    const std::unique_ptr<WebPMemoryWriter, void (*)(WebPMemoryWriter*)> owned_memory(&memory, WebPMemoryWriterClear);
    check(WebPConfigInit(&config));
    check(WebPConfigLosslessPreset(&config, layout_.compression == Compression::small ? 6 : 0));
    config.exact = 1;  // keeps the colours under alpha 0
    picture_.writer = WebPMemoryWrite;
    picture_.custom_ptr = &memory;
    check(WebPEncode(&config, &picture_));
    owned_picture_.reset();
    write_with_description({memory.mem, memory.size});
  }

 private:
  void write_with_description(const WebPData& image) {
    const std::string xmp =
        R"(<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">)"
        R"(<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:description>)" +
        layout_.description + "</dc:description></rdf:Description></rdf:RDF></x:xmpmeta>";
    const WebPData chunk{reinterpret_cast<const uint8_t*>(xmp.data()), xmp.size()};
    const std::unique_ptr<WebPMux, void (*)(WebPMux*)> mux(WebPMuxCreate(&image, 0), WebPMuxDelete);
    WebPData whole{};
    const std::unique_ptr<WebPData, void (*)(WebPData*)> owned_whole(&whole, WebPDataClear);
    if (!layout_.description.empty()) check(WebPMuxSetChunk(mux.get(), "XMP ", &chunk, 0) == WEBP_MUX_OK ? 1 : 0);
    check(WebPMuxAssemble(mux.get(), &whole) == WEBP_MUX_OK ? 1 : 0);
    file_.append(std::as_bytes(std::span(whole.bytes, whole.size)));
  }

  void check(int succeeded) const {
    if (succeeded == 0) throw Error(file_.name(), "libwebp could not encode it; use PNG");
  }

  OutputFile& file_;
  const OutputLayout& layout_;
  WebPPicture picture_{};
  std::unique_ptr<WebPPicture, void (*)(WebPPicture*)> owned_picture_{&picture_, WebPPictureFree};
};

}  // namespace

Writer webp_writer() {
  return {.name = "WebP",
          .extensions = {".webp"},
          .make_encoder = construct_encoder<WebpEncoder>,
          .depths = {Depth::u8},
          .channel_sets = {kRgb, kRgba},
          .max_side = 16383,
          .held_whole = true};
}

}  // namespace normbake
