#include "pipeline/formats/deflate/deflater.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <functional>
#include <new>

#include "normbake/error.h"
#include "pipeline/formats/deflate/literals.h"
#include "pipeline/formats/deflate/match_survey.h"

namespace normbake {
namespace {

/// The savings, by the survey's estimate, that are worth a search for matches. It can be low by a factor of five.
constexpr double kWorthQuickSearch = 0.008;
constexpr double kWorthThoroughSearch = 0.001;
/// After a trial on like content has found none worth having, only a change of content should count.
constexpr double kWorthSearchAfterAll = 0.08;
/// Where matches save this much, literals alone are not worth a try.
constexpr double kBeyondLiterals = 0.1;

/// How much larger literals may come out in such a trial, for being four times as quick.
constexpr double kGrowthForSpeed = 1.018;

/// Counting every byte would shorten the output by only a few parts in a thousand.
constexpr size_t kQuickSample = 12 << 10;

/// Room for input that does not compress at all.
size_t worst_case(size_t bytes) { return bytes + bytes / 8 + 1024; }

/// ISA-L leaves the upper halves of the AVX registers in use, which can halve the speed of zlib's SSE code.
void release_wide_registers() {
#ifdef __x86_64__
  if (static_cast<bool>(__builtin_cpu_supports("avx"))) asm volatile("vzeroupper");
#endif
}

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

/// Each block gets a code of its own, from all of its bytes.
void thorough_literals(ByteSpan in, bool ends_stream, Bytes& out) {
  constexpr size_t kBlock = 192 << 10;
  while (in.size() >= 2 * kBlock) {
    append_literals(in.first(kBlock), kBlock, false, out);
    in = in.subspan(kBlock);
  }
  append_literals(in, in.size(), ends_stream, out);
}

/// Puts `rival` in place of what `out` has from `start` on, if it is smaller. An empty one was not tried.
void keep_smaller(const Bytes& rival, size_t start, Bytes& out) {
  if (rival.size() == 0 || rival.size() >= out.size() - start) return;
  out.resize(start);
  out.append(rival.view());
}

/// A zlib stream of a piece for each of the `parts` of `in`.
template <class AppendPiece>
void append_stream(ByteSpan in, size_t parts, Bytes& out, const AppendPiece& append_piece) {
  append_zlib_header(out);
  const size_t length = in.size() / parts;
  for (size_t part = 0; part < parts; ++part) append_piece(in.subspan(part * length, length), part + 1 == parts, out);
  append_big_endian(libdeflate_adler32(1, in.data(), in.size()), out);
}

}  // namespace

Deflater::Deflater(Compression compression, Search search) : compression_(compression), search_(search) {}

Deflater::~Deflater() { libdeflate_free_compressor(libdeflate_); }

bool Deflater::worth_searching(ByteSpan in, double least_saving) const {
  return search_ == Search::always || matches_pay(in, least_saving);
}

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
  if (compression_ != Compression::fast || length < 4096 || !worth_searching(sample, kWorthQuickSearch)) return;
  const auto try_both_halves = [&] {
    trial_.resize(0);
    isal_piece(sample.subspan(start, length), true, trial_);
    isal_piece(sample.subspan(half + start, length), true, trial_);
    return trial_.size();
  };
  const size_t wide = try_both_halves();
  // What hardly compresses has no matches to waste time on, and what compresses very well has long ones.
  if (wide > 2 * length * 9 / 10 || wide < 2 * length / 10) return;
  matches_ = Matches::not_far;
  if (try_both_halves() > wide + wide / 200) widen_window();
}

void Deflater::piece(ByteSpan in, bool ends_stream, Bytes& out) {
  if (compression_ != Compression::small) return quick_piece(in, ends_stream, out);
  if (!worth_searching(in, kWorthThoroughSearch)) return thorough_literals(in, ends_stream, out);
  const size_t start = out.size();
  zlib_piece(in, 6, ends_stream, out);
  if (worth_searching(in, kBeyondLiterals)) return;
  as_literals_.resize(0);
  thorough_literals(in, ends_stream, as_literals_);
  keep_smaller(as_literals_, start, out);
}

void Deflater::quick_piece(ByteSpan in, bool ends_stream, Bytes& out) {
  if (compression_ == Compression::none) return zlib_piece(in, 0, ends_stream, out);
  const double least_saving = matches_ == Matches::none ? kWorthSearchAfterAll : kWorthQuickSearch;
  if (!worth_searching(in, least_saving)) return append_literals(in, kQuickSample, ends_stream, out);

  const size_t start = out.size();
  isal_piece(in, ends_stream, out);
  // The survey cannot tell a gain of 1% from one of 10%. Coding one whole piece both ways can.
  if (matches_ != Matches::not_far || worth_searching(in, kWorthSearchAfterAll)) return;
  as_literals_.resize(0);
  append_literals(in, kQuickSample, ends_stream, as_literals_);
  const double growth = static_cast<double>(as_literals_.size()) / static_cast<double>(out.size() - start);
  matches_ = growth <= kGrowthForSpeed ? Matches::none : Matches::near;
  keep_smaller(as_literals_, start, out);
}

void Deflater::isal_piece(ByteSpan in, bool ends_stream, Bytes& out) {
  if (!isal_) {
    isal_ = std::make_unique_for_overwrite<isal_zstream>();
    isal_scratch_.resize(ISAL_DEF_LVL1_DEFAULT);
  }
  isal_zstream& stream = *isal_;
  isal_deflate_init(&stream);
  stream.level = 1;
  stream.hist_bits = matches_ == Matches::far ? 0 : 3;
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
  release_wide_registers();
  out.resize(out.size() - stream.avail_out);
}

void Deflater::stream(ByteSpan in, size_t parts, Bytes& out) {
  const size_t start = out.size();
  append_stream(in, parts, out, std::bind_front(&Deflater::quick_piece, this));
  if (compression_ != Compression::small) return;
  searched_.resize(0);
  const size_t length = in.size() / parts;
  for (size_t part = 0; part < parts && searched_.size() == 0; ++part) {
    if (worth_searching(in.subspan(part * length, length), kWorthThoroughSearch)) libdeflate_stream(in, searched_);
  }
  as_literals_.resize(0);
  if (!worth_searching(in, kBeyondLiterals)) append_stream(in, parts, as_literals_, thorough_literals);
  keep_smaller(searched_, start, out);
  keep_smaller(as_literals_, start, out);
}

void Deflater::libdeflate_stream(ByteSpan in, Bytes& out) {
  if (libdeflate_ == nullptr) libdeflate_ = libdeflate_alloc_compressor(7);
  if (libdeflate_ == nullptr) throw std::bad_alloc();
  const size_t room = libdeflate_zlib_compress_bound(libdeflate_, in.size());
  const size_t used = libdeflate_zlib_compress(libdeflate_, in.data(), in.size(), out.extend(room), room);
  out.resize(out.size() - room + used);
}

void append_zlib_header(Bytes& out) { out.append(bytes_of("\x78\x01")); }

void append_big_endian(uint32_t value, Bytes& out) {
  const uint32_t swapped = __builtin_bswap32(value);
  out.append(std::as_bytes(std::span(&swapped, 1)));
}

}  // namespace normbake
