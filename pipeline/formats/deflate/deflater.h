#pragma once

#include <cstdint>
#include <memory>

#include "pipeline/formats/output_settings.h"
#include "pipeline/platform/bytes.h"

struct isal_zstream;
struct libdeflate_compressor;

namespace normbake {

/// Deflate for one worker: ISA-L under `fast`; libdeflate or zlib under `small`. Results are appended to `out`.
class Deflater {
 public:
  explicit Deflater(Compression compression);
  Deflater(const Deflater&) = delete;
  Deflater& operator=(const Deflater&) = delete;
  ~Deflater();

  /// Under `fast`, tries on `sample` whether the next `bytes_ahead` gain from matches further back than one pixel.
  /// In noise such matches are accidents: looking for them takes twice as long, and often gives a larger file.
  void choose_window(ByteSpan sample, size_t bytes_ahead);
  void widen_window() { narrow_ = false; }

  /// Raw deflate blocks that end on a byte, so that pieces made by different workers join into one stream.
  /// `in` is not empty.
  void piece(ByteSpan in, bool ends_stream, Bytes& out);

  /// The size that `piece` would give.
  [[nodiscard]] size_t trial(ByteSpan in);

  /// A whole zlib stream. The input is `parts` runs of equal length with different statistics.
  void stream(ByteSpan in, size_t parts, Bytes& out);

 private:
  void isal_piece(ByteSpan in, bool ends_stream, Bytes& out);

  Compression compression_;
  bool narrow_ = false;
  std::unique_ptr<isal_zstream> isal_;
  Bytes isal_scratch_;
  Bytes trial_;
  libdeflate_compressor* libdeflate_ = nullptr;
};

void append_zlib_header(Bytes& out);
void append_big_endian(uint32_t value, Bytes& out);

}  // namespace normbake
