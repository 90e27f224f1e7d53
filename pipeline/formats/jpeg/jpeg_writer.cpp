#include "pipeline/formats/oiio_writing.h"

namespace normbake {
namespace {

std::unique_ptr<Encoder> make_encoder(OutputFile& file, const OutputLayout& layout) {
  OiioWriting writing;
  writing.attributes["ImageDescription"] = layout.description;
  writing.attributes["compression"] = layout.compression == Compression::small ? "jpeg:90" : "jpeg:98";
  writing.attributes["jpeg:subsampling"] = "4:4:4";  // the directions are in the chroma
  return make_oiio_encoder(file, layout, writing);
}

}  // namespace

Writer jpeg_writer() {
  return {.name = "JPEG",
          .extensions = {".jpg", ".jpeg"},
          .make_encoder = make_encoder,
          .depths = {Depth::u8},
          .channel_sets = {kGrey, kRgb},
          .max_side = 65500};
}

}  // namespace normbake
