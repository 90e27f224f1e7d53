#pragma once

#include <span>
#include <string>

#include "pipeline/formats/pmtiles/pmtiles_directory.h"
#include "pipeline/platform/output_file.h"

namespace normbake {

/// What an archive says about its tiles. The range of zooms follows from the tiles themselves.
struct PmtilesDescription {
  enum class TileType : uint8_t { png = 2, webp = 4 };  // as the header numbers them

  TileType tile_type = TileType::png;
  std::string name;
  std::string description;  ///< may be empty
  std::string encoding;     ///< of heights, as web maps name it: "terrarium" or "mapbox". Empty for other maps
  /// In degrees. Across the date line, east is beyond 180 or less than west.
  double west = -180;
  double south = -85;
  double east = 180;
  double north = 85;
};

/// Writes a PMTiles archive, version 3. Tiles go straight to their places, and 24 bytes of each stay in memory.
/// The file depends only on the tiles and their order. It is for one thread at a time.
class PmtilesWriter {
 public:
  /// `file` is empty, and outlives the writer.
  PmtilesWriter(OutputFile& file, PmtilesDescription description);

  /// Tiles come in any order, each once, and none is empty. If their ids rise, the archive is "clustered", which
  /// `pmtiles extract` needs. This may be called within `OutputFile::hold_writes`.
  void add(uint64_t id, ByteSpan tile);

  struct StoredTile {
    uint64_t id = 0;
    uint32_t size = 0;
  };
  /// As `add` for each of `tiles`, which lie one behind the other in `source` from `offset` on.
  void add_stored(std::span<const StoredTile> tiles, const File& source, uint64_t offset);

  /// An archive cannot be empty, so it is an error if no tile was added.
  void finish();

 private:
  void list(uint64_t id, size_t size);

  OutputFile& file_;
  PmtilesDescription description_;
  PmtilesEntries tiles_;
  uint64_t tile_bytes_ = 0;
};

}  // namespace normbake
