#include "pipeline/read/pnm_decoder.h"

#include <fstream>
#include <limits>

#include "pipeline/read/raw_decoder.h"

namespace normbake {
namespace {

/// A number that white space ends, so that one cut short does not pass.
int64_t read_number(std::istream& text, const Path& path, int64_t most) {
  while ((text >> std::ws).peek() == '#') text.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  int64_t number = -1;
  if (!(text >> number) || number < 0 || number > most || std::isspace(text.get()) == 0) {
    throw Error(path, "the PNM is damaged or cut short; copy or export it again");
  }
  return number;
}

class TextPnmDecoder final : public Decoder {
 public:
  TextPnmDecoder(Path path, std::ifstream text, Size size, int channels, int64_t max_value)
      : path_(std::move(path)), text_(std::move(text)), max_value_(max_value) {
    layout_ = {size, SampleType::u16, channels, {size.width, 1}, true};
  }

  [[nodiscard]] Metadata metadata() const override {
    return {.format = "PNM",
            .channel_names = usual_channel_names(layout_.channels),
            .max_value = static_cast<double>(max_value_)};
  }

  void read(const Rect& area, std::byte* out) override {
    for (uint16_t& sample : std::span(reinterpret_cast<uint16_t*>(out), area.size().pixels() * layout_.channels)) {
      sample = static_cast<uint16_t>(read_number(text_, path_, max_value_));
    }
  }

 private:
  Path path_;
  std::ifstream text_;
  int64_t max_value_;
};

}  // namespace

std::unique_ptr<Decoder> open_pnm(const Path& path) {
  std::ifstream text(path, std::ios::binary);
  const int kind = text.ignore().get();
  const int64_t width = read_number(text, path, INT64_MAX);
  const Size size = checked_size(path, width, read_number(text, path, INT64_MAX));
  const int64_t max_value = std::max<int64_t>(1, read_number(text, path, 65535));
  const int channels = kind == '3' || kind == '6' ? 3 : 1;
  if (kind < '5') return std::make_unique<TextPnmDecoder>(path, std::move(text), size, channels, max_value);
  return open_samples(File::for_reading(path), text.tellg(), size, channels,
                      max_value > 255 ? RawType{SampleType::u16, true} : RawType{SampleType::u8},
                      {.format = "PNM", .max_value = static_cast<double>(max_value)});
}

}  // namespace normbake
