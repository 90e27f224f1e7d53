#include "pipeline/formats/webp/webp_decoder.h"

#include <webp/decode.h>

#include "pipeline/formats/record.h"

namespace normbake {
namespace {

class WebpDecoder final : public Decoder {
 public:
  explicit WebpDecoder(const Path& path) : file_(File::for_reading(path)) {
    const std::string head = file_.read_text(4096);
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(octets(head), head.size(), &features) != VP8_STATUS_OK) throw damaged();
    const Size size = checked_size(path, features.width, features.height);
    layout_ = {size, SampleType::u8, features.has_alpha != 0 ? 4 : 3, size};
    layout_.decoder_bytes = file_.size() + 4 * size.pixels();
  }

  [[nodiscard]] Metadata metadata() const override {
    return {.format = "WebP",
            .channel_names = usual_channel_names(layout_.channels),
            .description = record_at_end_of(file_)};
  }

  void read(const Rect& area, std::byte* out) override {
    const std::string bytes = file_.read_text(layout_.decoder_bytes);
    const auto decode = layout_.channels == 4 ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
    const size_t size = area.size().pixels() * layout_.channels;
    if (decode(octets(bytes), bytes.size(), reinterpret_cast<uint8_t*>(out), size, area.width * layout_.channels) ==
        nullptr)
      throw damaged();
  }

 private:
  static const uint8_t* octets(const std::string& bytes) { return reinterpret_cast<const uint8_t*>(bytes.data()); }
  [[nodiscard]] Error damaged() const {
    return {file_.name(), "is no still WebP, or is cut short; copy or export it again"};
  }

  File file_;
};

}  // namespace

std::unique_ptr<Decoder> open_webp(const Path& path) { return std::make_unique<WebpDecoder>(path); }

}  // namespace normbake
