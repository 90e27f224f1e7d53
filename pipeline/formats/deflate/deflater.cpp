#include "pipeline/formats/deflate/deflater.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <new>

#include "normbake/error.h"

namespace normbake {
namespace {

/// Room for input that does not compress at all.
size_t worst_case(size_t bytes) { return bytes + bytes / 8 + 1024; }

/// libdeflate is quicker, but can only end a stream.
void zlib_piece(ByteSpan in, int level, bool ends_stream, Bytes& out) {
  z_stream stream{};
  if (deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK) throw std::bad_alloc();
  stream.next_in = reinterpret_cast<const Bytef*>(in.data());
  stream.avail_in = static_cast<uInt>(in.size());
  stream.avail_out = static_cast<uInt>(worst_case(in.size()));
  stream.next_out = reinterpret_cast<Bytef*>(out.extend(stream.avail_out));
  const bool complete = deflate(&stream, ends_stream ? Z_FINISH : Z_SYNC_FLUSH) >= Z_OK && stream.avail_out > 0;
  deflateEnd(&stream);
  if (!complete) throw Error("zlib could not compress; please report this");
  out.resize(out.size() - stream.avail_out);
}

}  // namespace

Deflater::Deflater(Compression compression) : compression_(compression) {}

Deflater::~Deflater() { libdeflate_free_compressor(libdeflate_); }

size_t Deflater::trial(ByteSpan in) {
  trial_.resize(0);
  piece(in, true, trial_);
  return trial_.size();
}

void Deflater::choose_window(ByteSpan sample, size_t bytes_ahead) {
  widen_window();
  const size_t half = sample.size() / 2;
  const size_t length = std::min({size_t{16} << 10U, bytes_ahead / 96, half});
  const size_t start = (half - length) / 2;
  if (compression_ != Compression::fast || length < 4096) return;
  const auto try_both_halves = [&] {
    return trial(sample.subspan(start, length)) + trial(sample.subspan(half + start, length));
  };
  const size_t wide = try_both_halves();
  // What hardly compresses has no matches to waste time on, and what compresses very well has long ones.
  if (wide > 2 * length * 9 / 10 || wide < 2 * length / 10) return;
  narrow_ = true;
  narrow_ = try_both_halves() <= wide + wide / 200;
}

void Deflater::piece(ByteSpan in, bool ends_stream, Bytes& out) {
  if (compression_ == Compression::fast) return isal_piece(in, ends_stream, out);
  zlib_piece(in, compression_ == Compression::none ? 0 : 6, ends_stream, out);
}

void Deflater::isal_piece(ByteSpan in, bool ends_stream, Bytes& out) {
  if (!isal_) {
    isal_ = std::make_unique_for_overwrite<isal_zstream>();
    isal_scratch_.resize(ISAL_DEF_LVL1_DEFAULT);
  }
  isal_zstream& stream = *isal_;
  isal_deflate_init(&stream);
  stream.level = 1;
  stream.hist_bits = narrow_ ? 3 : 0;
  stream.level_buf = reinterpret_cast<uint8_t*>(isal_scratch_.data());
  stream.level_buf_size = static_cast<uint32_t>(isal_scratch_.size());
  stream.flush = ends_stream ? NO_FLUSH : FULL_FLUSH;
  stream.end_of_stream = ends_stream ? 1 : 0;

  // With no history, ISA-L hashes its own address in place of the third byte, and its output varies from run to run.
  // So the first byte goes into a stored block, and is the history for the rest.
  auto* first = const_cast<uint8_t*>(reinterpret_cast<const uint8_t*>(in.data()));
  const std::array<uint8_t, 6> stored_block{0, 1, 0, 0xfe, 0xff, *first};
  out.append(std::as_bytes(std::span(stored_block)));
  stream.next_in = first + 1;
  stream.avail_in = static_cast<uint32_t>(in.size() - 1);
  stream.avail_out = static_cast<uint32_t>(worst_case(in.size()));
  stream.next_out = reinterpret_cast<uint8_t*>(out.extend(stream.avail_out));
  // It also reports success when it has run out of room.
  if (isal_deflate_set_dict(&stream, first, 1) != COMP_OK || isal_deflate(&stream) != COMP_OK || stream.avail_in != 0 ||
      stream.avail_out == 0) {
    throw Error("ISA-L could not compress; please report this");
  }
  out.resize(out.size() - stream.avail_out);
}

void Deflater::stream(ByteSpan in, size_t parts, Bytes& out) {
  if (compression_ == Compression::small) {
    if (libdeflate_ == nullptr) libdeflate_ = libdeflate_alloc_compressor(7);
    if (libdeflate_ == nullptr) throw std::bad_alloc();
    const size_t room = libdeflate_zlib_compress_bound(libdeflate_, in.size());
    const size_t used = libdeflate_zlib_compress(libdeflate_, in.data(), in.size(), out.extend(room), room);
    out.resize(out.size() - room + used);
    return;
  }
  append_zlib_header(out);
  const size_t length = in.size() / parts;
  for (size_t part = 0; part < parts; ++part) piece(in.subspan(part * length, length), part + 1 == parts, out);
  append_big_endian(libdeflate_adler32(1, in.data(), in.size()), out);
}

void append_zlib_header(Bytes& out) { out.append(bytes_of("\x78\x01")); }

void append_big_endian(uint32_t value, Bytes& out) {
  const uint32_t swapped = __builtin_bswap32(value);
  out.append(std::as_bytes(std::span(&swapped, 1)));
}

}  // namespace normbake
