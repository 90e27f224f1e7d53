#pragma once

#include <functional>

#include "pipeline/formats/encoder.h"

namespace normbake {

/// TIFF and EXR store one level after the other, but all levels are made together.
/// So the smaller levels wait on disk until the base level is complete.
class MipSpool {
 public:
  using WriteChunk = std::function<void(const Chunks::Chunk& chunk, ByteSpan data)>;

  MipSpool(const OutputFile& output, int levels, WriteChunk write);

  /// Writes the base level's chunks at once, and keeps the rest.
  void append(const Chunks& chunks);
  /// Writes what was kept, level by level.
  void finish();

 private:
  WriteChunk write_;
  File spool_;
  size_t size_ = 0;
  std::vector<Chunks::Chunk> kept_;
};

}  // namespace normbake
