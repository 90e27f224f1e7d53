#include "pipeline/formats/oiio_writing.h"

namespace normbake {
namespace {

std::unique_ptr<Encoder> make_encoder(OutputFile& file, const OutputLayout& layout) {
  OiioWriting writing;
  writing.attributes["targa:ImageID"] = layout.description;
  writing.attributes["compression"] = layout.compression == Compression::none ? "none" : "rle";
  return make_oiio_encoder(file, layout, writing);
}

}  // namespace

Writer tga_writer() {
  return {.name = "TGA",
          .extensions = {".tga"},
          .make_encoder = make_encoder,
          .depths = {Depth::u8},
          .channel_sets = {kGrey, kGreyAlpha, kRgb, kRgba},
          .max_side = 65535};
}

}  // namespace normbake
