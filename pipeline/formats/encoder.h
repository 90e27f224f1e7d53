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

struct BlockCodec;

/// How a map of one value marks the pixels that have none, besides by alpha.
enum class Voids { none, nan, mask };

/// Everything that decides an output's bytes, apart from its pixels.
struct OutputLayout {
  Size size;
  Packing packing;
  MapSettings maps;
  Voids voids = Voids::none;
  const Plane* mask = &kMaskPlane;  ///< 0 at those pixels
  Compression compression = Compression::fast;
  const BlockCodec* codec = nullptr;  ///< of a GPU texture; null for plain samples
  DdsHeaderKind dds_header = DdsHeaderKind::legacy;
  int levels = 1;     ///< with the base level
  int band_rows = 0;  ///< at every level; a power of two, 16 or more
  std::string description;
  std::optional<Georeference> georeference;
  std::optional<ValueMap> metres;  ///< from the samples of georeferenced elevation, as they are stored

  /// What its rows must have.
  [[nodiscard]] Planes planes() const {
    Planes all = packing.planes();
    if (voids == Voids::mask) include_plane(*mask, all);
    return all;
  }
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
    const size_t begin = list.empty() ? 0 : list.back().end;
    return list.emplace_back(Chunk{.level = level, .x = x, .y = y, .begin = begin, .end = bytes.size()});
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
  /// Takes whole bands, each from top to bottom. A row has the layout's planes.
  virtual void add_row(int level, int y, const PlaneRow& row, Chunks& out) = 0;
};

/// The ordered half of a format: it frames the chunks, and does as little else as it can.
class Encoder {
 public:
  virtual ~Encoder() = default;
  /// May be called from any thread at any time.
  [[nodiscard]] virtual std::unique_ptr<Compressor> make_compressor() const = 0;
  /// The chunks of each level arrive in order. What it writes is held, and carried out by a worker: so it must not
  /// read the file, nor write any byte twice. `finish` may do both.
  virtual void append(const Chunks& chunks) = 0;
  virtual void finish() = 0;
};

}  // namespace normbake
