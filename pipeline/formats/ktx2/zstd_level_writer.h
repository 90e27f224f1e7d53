#pragma once

#include <zstd.h>

#include "pipeline/formats/gpu/gpu_containers.h"
#include "pipeline/platform/output_file.h"

namespace normbake {

/// Compresses a texture's levels as their bytes arrive. KTX2 stores the smallest level first, and all are made
/// together, so they wait on disk.
///
/// A level is one Zstandard frame. A frame for each band could be made in parallel, and KTX2 allows that, but some
/// readers stop after the first frame, such as the one in Bevy.
class ZstdLevelWriter {
 public:
  /// `sizes`: the bytes of each level.
  ZstdLevelWriter(OutputFile& file, const std::vector<uint64_t>& sizes);

  /// Takes a level's next bytes.
  void add(int level, ByteSpan bytes);
  /// Appends the complete levels to the file, and returns their places, by level.
  [[nodiscard]] std::vector<Ktx2Level> finish();

 private:
  struct FreeContext {
    void operator()(ZSTD_CCtx* context) const { ZSTD_freeCCtx(context); }
  };

  /// Some bytes of the spool.
  struct Piece {
    uint64_t offset = 0;
    size_t size = 0;
  };

  struct Level {
    uint64_t size = 0;
    uint64_t added = 0;
    std::unique_ptr<ZSTD_CCtx, FreeContext> context;  ///< from its first byte to its last
    std::vector<Piece> pieces;
  };

  void start(Level& level) const;
  /// Returns `result` unless it is an error.
  size_t checked(size_t result) const;  // NOLINT(modernize-use-nodiscard): most results say nothing more

  OutputFile& file_;
  File spool_;
  uint64_t spool_size_ = 0;
  std::vector<Level> levels_;
  Bytes buffer_;
};

}  // namespace normbake
