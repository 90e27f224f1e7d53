#pragma once

#include <cstdint>
#include <memory>

#include "pipeline/formats/output_settings.h"
#include "pipeline/platform/bytes.h"

struct isal_zstream;
struct libdeflate_compressor;

namespace normbake {

/// Deflate for one worker. Results are appended to `out`. What has no matches worth finding is coded as literals alone.
/// The rest goes to ISA-L, or under `small` to zlib or libdeflate. There a `stream` is never larger than under `fast`.
class Deflater {
 public:
  /// `always` is for rows of byte planes, as TIFF's predictor of floats makes. Matches gain a few percent there by
  /// keeping the planes' statistics apart, which a survey does not see.
  enum class Search : uint8_t { where_it_pays, always };

  explicit Deflater(Compression compression, Search search = Search::where_it_pays);
  Deflater(const Deflater&) = delete;
  Deflater& operator=(const Deflater&) = delete;
  ~Deflater();

  /// Tries on `sample` whether the next `bytes_ahead` gain from matches further back than one pixel.
  /// In noise such matches are accidents: looking for them takes twice as long, and often gives a larger file.
  void choose_window(ByteSpan sample, size_t bytes_ahead);
  void widen_window() { matches_ = Matches::far; }

  /// Raw deflate blocks that end on a byte, so that pieces made by different workers join into one stream.
  /// `in` is not empty.
  void piece(ByteSpan in, bool ends_stream, Bytes& out);

  /// The size that `piece` would give.
  [[nodiscard]] size_t trial(ByteSpan in);

  /// A whole zlib stream. The input is `parts` runs of equal length with different statistics.
  void stream(ByteSpan in, size_t parts, Bytes& out);

 private:
  /// What trials have shown of the content at hand.
  enum class Matches : uint8_t {
    far,      ///< or nothing is known
    not_far,  ///< and near ones have yet to be tried against literals
    near,
    none
  };

  [[nodiscard]] bool worth_searching(ByteSpan in, double least_saving) const;
  void quick_piece(ByteSpan in, bool ends_stream, Bytes& out);
  void isal_piece(ByteSpan in, bool ends_stream, Bytes& out);
  void libdeflate_stream(ByteSpan in, Bytes& out);

  Compression compression_;
  Search search_;
  Matches matches_ = Matches::far;
  std::unique_ptr<isal_zstream> isal_;
  Bytes isal_scratch_;
  Bytes trial_;
  Bytes as_literals_;
  Bytes searched_;
  libdeflate_compressor* libdeflate_ = nullptr;
};

void append_zlib_header(Bytes& out);
void append_big_endian(uint32_t value, Bytes& out);

}  // namespace normbake
