#include "pipeline/formats/mip_spool.h"

#include <algorithm>

namespace normbake {

MipSpool::MipSpool(const OutputFile& output, int levels, WriteChunk write)
    : write_(std::move(write)), spool_(levels > 1 ? output.make_spool() : File()) {}

void MipSpool::append(const Chunks& chunks) {
  for (const Chunks::Chunk& chunk : chunks.list) {
    const ByteSpan data = chunks.data(chunk);
    if (chunk.level == 0) {
      write_(chunk, data);
      continue;
    }
    spool_.write(size_, data);
    kept_.push_back({.level = chunk.level, .x = chunk.x, .y = chunk.y, .begin = size_, .end = size_ + data.size()});
    size_ += data.size();
  }
}

void MipSpool::finish() {
  std::ranges::stable_sort(kept_, {}, &Chunks::Chunk::level);
  Bytes data;
  for (const Chunks::Chunk& chunk : kept_) {
    data.resize(chunk.end - chunk.begin);
    spool_.read(chunk.begin, {data.data(), data.size()});
    write_(chunk, data.view());
  }
}

}  // namespace normbake
