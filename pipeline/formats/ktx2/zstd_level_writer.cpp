#include "pipeline/formats/ktx2/zstd_level_writer.h"

namespace normbake {

ZstdLevelWriter::ZstdLevelWriter(OutputFile& file, const std::vector<uint64_t>& sizes)
    : file_(file), spool_(file.make_spool()), buffer_(ZSTD_CStreamOutSize()) {
  for (const uint64_t size : sizes) levels_.push_back({.size = size});
}

size_t ZstdLevelWriter::checked(size_t result) const {
  if (ZSTD_isError(result) == 0) return result;
  throw Error(file_.name(), std::string("Zstandard failed: ") + ZSTD_getErrorName(result));
}

void ZstdLevelWriter::start(Level& level) const {
  constexpr int kWindowBits = 19;  // some rows of blocks; it bounds the memory of writers and readers
  level.context.reset(ZSTD_createCCtx());
  if (!level.context) throw std::bad_alloc();
  checked(ZSTD_CCtx_setParameter(level.context.get(), ZSTD_c_windowLog, kWindowBits));
  checked(ZSTD_CCtx_setParameter(level.context.get(), ZSTD_c_checksumFlag, 1));
  checked(ZSTD_CCtx_setPledgedSrcSize(level.context.get(), level.size));
}

void ZstdLevelWriter::add(int level, ByteSpan bytes) {
  Level& its = levels_[level];
  if (its.added == 0) start(its);
  its.added += bytes.size();
  const bool is_last = its.added == its.size;

  ZSTD_inBuffer in{.src = bytes.data(), .size = bytes.size()};
  for (bool is_done = false; !is_done;) {
    ZSTD_outBuffer out{.dst = buffer_.data(), .size = buffer_.size()};
    const size_t unwritten =
        checked(ZSTD_compressStream2(its.context.get(), &out, &in, is_last ? ZSTD_e_end : ZSTD_e_continue));
    is_done = is_last ? unwritten == 0 : in.pos == in.size;
    if (out.pos == 0) continue;
    spool_.write(spool_size_, buffer_.view().first(out.pos));
    its.pieces.push_back({.offset = spool_size_, .size = out.pos});
    spool_size_ += out.pos;
  }
  if (is_last) its.context.reset();
}

std::vector<Ktx2Level> ZstdLevelWriter::finish() {
  std::vector<Ktx2Level> places(levels_.size());
  for (int level = static_cast<int>(levels_.size()) - 1; level >= 0; --level) {
    const uint64_t offset = file_.size();
    for (const Piece& piece : levels_[level].pieces) {
      spool_.read(piece.offset, {buffer_.data(), piece.size});
      file_.append(buffer_.view().first(piece.size));
      file_.start_writeback();
    }
    places[level] = {.offset = offset, .length = file_.size() - offset, .uncompressed_length = levels_[level].size};
  }
  return places;
}

}  // namespace normbake
