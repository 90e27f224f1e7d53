// Lossless, through libwebp. OpenImageIO writes only lossy WebP, whose halved chroma bends normals by degrees,
// and it divides the colours by alpha.
#include <webp/encode.h>
#include <webp/mux.h>

#include "pipeline/formats/strip_compressor.h"
#include "pipeline/formats/writer.h"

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
    check(WebPConfigInit(&config));
    check(WebPPictureInit(&picture));
    const std::unique_ptr<WebPPicture, void (*)(WebPPicture*)> owned_picture(&picture, WebPPictureFree);
    check(WebPConfigLosslessPreset(&config, layout_.compression == Compression::small ? 6 : 0));
    config.exact = 1;  // keeps the colours under alpha 0
    picture.use_argb = 1;
    picture.width = layout_.size.width;
    picture.height = layout_.size.height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &memory;
    const int channels = layout_.packing.channel_count();
    const auto import_pixels = channels == 4 ? WebPPictureImportRGBA : WebPPictureImportRGB;
    check(import_pixels(&picture, reinterpret_cast<const uint8_t*>(pixels_.data()), picture.width * channels));
    check(WebPEncode(&config, &picture));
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
  Bytes pixels_;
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
