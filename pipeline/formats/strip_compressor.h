#pragma once

#include "pipeline/formats/encoder.h"

namespace normbake {

/// Some packed rows, one behind the other.
struct Strip {
  int level;
  int y;
  Size size;
  size_t row_bytes;
  const std::byte* samples;  ///< readable well past the last row

  [[nodiscard]] ByteSpan row(int index) const { return {samples + index * row_bytes, row_bytes}; }
  [[nodiscard]] ByteSpan all() const { return {samples, size.height * row_bytes}; }
  /// At most `rows` of its rows, from `first` on.
  [[nodiscard]] Strip part(int first, int rows) const {
    return {level, y + first, {size.width, std::min(rows, size.height - first)}, row_bytes, row(first).data()};
  }
};

/// Packs rows and hands them on a strip at a time, while they are still in cache.
class StripCompressor : public Compressor {
 public:
  /// A strip has `strip_rows` rows, unless its band or its level ends first.
  StripCompressor(const OutputLayout& layout, int strip_rows);

  void add_row(int level, int y, const PlaneRow& row, Chunks& out) final;

 protected:
  /// Stores the samples as they are, unless a format overrides it.
  virtual void compress(const Strip& strip, Chunks& out);

  const OutputLayout& layout_;

 private:
  int strip_rows_;
  int filled_ = 0;
  RowPacker packer_;
  Bytes samples_;
};

/// The tiles of TIFF and EXR. They are no higher than a band, so that a band's tiles are complete.
[[nodiscard]] Size tile_size_of(const OutputLayout& layout);

}  // namespace normbake
