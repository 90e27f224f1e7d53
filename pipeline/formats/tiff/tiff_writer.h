#pragma once

#include "pipeline/formats/mip_spool.h"
#include "pipeline/formats/tiff/tiff_directory.h"

namespace normbake {

/// The base level goes straight to the file. What a file has besides is put behind it, or in a COG before it:
///
///     plain:  header, base level, ever smaller levels, directories
///     COG:    header, GDAL's note on the layout, directories, ever larger levels, padding, base level
class TiffEncoder final : public Encoder {
 public:
  /// A file that would be larger than `most_classic_bytes` becomes a BigTIFF.
  TiffEncoder(OutputFile& file, const OutputLayout& layout, uint64_t most_classic_bytes = UINT32_MAX);

  [[nodiscard]] std::unique_ptr<Compressor> make_compressor() const override;
  void append(const Chunks& chunks) override;
  void finish() override;

 private:
  /// The tiles of one directory, row by row, without their frames.
  struct TileTable {
    std::vector<uint64_t> offsets;  ///< from their level's start
    std::vector<uint32_t> sizes;
  };
  struct Level {
    TileTable pixels;
    TileTable mask;
    uint64_t start = 0;  ///< in the file
    uint64_t bytes = 0;
    uint64_t written = 0;
  };

  void write(const Chunks::Chunk& chunk, ByteSpan data);
  void finish_plain();
  void finish_cog();
  /// Sets the levels' starts, and returns all that comes before the smallest.
  [[nodiscard]] Bytes lay_out_cog(TiffVariant variant);
  [[nodiscard]] std::vector<TiffDirectory> directories(TiffVariant variant) const;

  OutputFile& file_;
  const OutputLayout& layout_;
  uint64_t most_classic_bytes_;
  TiffDirectory first_tags_;  ///< those that only the first directory has
  std::vector<Level> levels_;
  MipSpool spool_;
};

}  // namespace normbake
