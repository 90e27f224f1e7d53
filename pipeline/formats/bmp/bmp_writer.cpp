#include "pipeline/formats/oiio_writing.h"

namespace normbake {
namespace {

/// BMP has no place for text, but readers pass over what follows the pixels.
void append_description(OutputFile& file, const OutputLayout& layout) {
  constexpr uint64_t kFileSizeAt = 2;
  file.append(bytes_of(layout.description));
  const auto size = static_cast<uint32_t>(file.size());
  file.write_at(kFileSizeAt, std::as_bytes(std::span(&size, 1)));
}

std::unique_ptr<Encoder> make_encoder(OutputFile& file, const OutputLayout& layout) {
  return make_oiio_encoder(file, layout, {.amend = append_description});
}

}  // namespace

Writer bmp_writer() {
  return {.name = "BMP",
          .extensions = {".bmp"},
          .make_encoder = make_encoder,
          .depths = {Depth::u8},
          .channel_sets = {kGrey, kRgb},
          .max_side = 23000,
          .compression = false};
}

}  // namespace normbake
