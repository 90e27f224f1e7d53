#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/mips/mip_chain.h"
#include "core/pack/row_packer.h"
#include "pipeline/formats/output_settings.h"
#include "pipeline/geo/georeference.h"
#include "pipeline/platform/output_file.h"

namespace normbake {

/// Everything that decides an output's bytes, apart from its pixels.
struct OutputLayout {
  Size size;
  Packing packing;
  Compression compression = Compression::fast;
  int levels = 1;     ///< with the base level
  int band_rows = 0;  ///< at every level; a power of two, 16 or more
  std::string description;
  std::optional<Georeference> georeference;
};

/// One band's compressed data, in pieces that the format stores one by one.
struct Chunks {
  struct Chunk {
    int level = 0;
    int x = 0;  ///< of its first pixel
    int y = 0;
    size_t begin = 0;  ///< in `bytes`
    size_t end = 0;
    uint32_t raw_checksum = 0;
    size_t raw_size = 0;
  };

  Bytes bytes;
  std::vector<Chunk> list;

  /// Makes a chunk of the bytes added since the last one.
  Chunk& close(int level, int x, int y) {
    return list.emplace_back(Chunk{level, x, y, list.empty() ? 0 : list.back().end, bytes.size()});
  }
  [[nodiscard]] ByteSpan data(const Chunk& chunk) const {
    return bytes.view().subspan(chunk.begin, chunk.end - chunk.begin);
  }
  void clear() {
    bytes.resize(0);
    list.clear();
  }
};

/// The parallel half of a format: one worker's way from rows to chunks.
class Compressor {
 public:
  virtual ~Compressor() = default;
  /// Takes whole bands, each from top to bottom.
  virtual void add_row(int level, int y, const NormalRow& row, Chunks& out) = 0;
};

/// The ordered half of a format: it frames the chunks, and does as little else as it can.
class Encoder {
 public:
  virtual ~Encoder() = default;
  /// May be called from any thread at any time.
  [[nodiscard]] virtual std::unique_ptr<Compressor> make_compressor() const = 0;
  /// The chunks of each level arrive in order.
  virtual void append(const Chunks& chunks) = 0;
  virtual void finish() = 0;
};

/// `file` and `layout` outlive the encoder.
using MakeEncoder = std::unique_ptr<Encoder>(OutputFile& file, const OutputLayout& layout);

MakeEncoder make_png_encoder, make_exr_encoder, make_tiff_encoder, make_dds_encoder, make_ktx2_encoder;
MakeEncoder make_webp_encoder, make_csv_encoder, make_json_encoder;
/// Whether a text starts as the CSV or the JSON of `make_csv_encoder` and `make_json_encoder` do.
[[nodiscard]] bool is_point_list(std::string_view head);
/// In the OpenImageIO plug-in.
extern "C" void normbake_make_oiio_encoder(OutputFile& file, const OutputLayout& layout,
                                           std::unique_ptr<Encoder>& encoder);

}  // namespace normbake
